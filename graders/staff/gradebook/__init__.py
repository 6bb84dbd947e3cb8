"""The course site's gradebook: reading it, and filling in one column."""
