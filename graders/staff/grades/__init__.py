"""From results, marks and policies to each student's grade."""
