"""The mathematics of the chapter: the functions that every answer is compared with."""
