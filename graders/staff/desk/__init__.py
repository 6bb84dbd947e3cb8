"""`stat418 mark`: the page on which a TA marks, and the small server behind it."""
