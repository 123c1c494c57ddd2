"""A graded class as staff see it: the output folder, joined with what staff decided.

`plan` works out what to grade, and `register` records who handed in what. `roster` and `matching`
say who is who. `sheet` and `late` read the files that staff edit, `scoring` applies them, and
`book` puts it all together for reports and exports.
"""
