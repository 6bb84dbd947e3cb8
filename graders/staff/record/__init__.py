"""The record: everything that has happened in a grades folder. All other files are views of it."""
