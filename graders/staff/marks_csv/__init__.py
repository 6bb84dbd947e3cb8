"""`marks.csv`: a view of the marks in the record, which a TA can edit in a spreadsheet.

Each row's `version` cell says what the row showed when it was written. So a command can tell which
cells a person changed, and takes only those. Saving an old copy over the file undoes nothing.
"""
