"""From the submitted files to the student's cells."""
