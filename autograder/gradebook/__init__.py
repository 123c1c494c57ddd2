"""A graded class as staff see it: the output folder, joined with what staff decided.

`plan` works out what to grade. `identity` and `recording` enter a download into the `register`,
`attempts` decides which attempt counts, and `archive` keeps them all. `roster`, `directory`,
`matching` and `students` say whose each piece of work is. `sheet` and `late` read the files that
staff edit, `scoring` applies them, `needs` finds what staff should know, and `book` puts it all
together for reports and exports.
"""
