"""From the files that were handed in to the student's cells."""
