"""A graded class as staff see it: the output folder, joined with what staff decided.

`plan` works out what to grade. `identity` and `recording` enter a download into the `register`,
`attempts` decides which attempt counts, and `archive` keeps them all. `roster`, `directory`,
`matching` and `students` say whose each piece of work is. `sheet` and `late` read the files that
staff edit. The marking page keeps its `rulings` and each `rubric` in the `marking_log`, which
`decisions` joins to the sheet. `scoring` applies them, `needs` finds what staff should know, and
`book` puts it all together for reports and exports, with the `course_texts` that they quote.
"""
