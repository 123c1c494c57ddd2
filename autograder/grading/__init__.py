"""Turns a submission into a result.

`suite` runs the hidden tests, through `plugin` and its `fixtures`. `marking` marks one submission,
`grader` makes its result, and `classroom` grades many at once. `verify` proves a course sound.
"""
