"""The machinery that builds and grades assignments. It knows no particular question."""
