"""Which submissions are alike, for staff to look at. No student code runs, and no mark changes.

`works` reads an output folder as `passages`: functions, written answers and wrong outputs, each a
set of traits. `parsing` and `code_traits` find those of code. `scoring` weighs the traits that two
works share, and `pairs` picks and groups what to list. `report` runs all this and writes the table
and the page, with `side_by_side` for its excerpts.
"""
