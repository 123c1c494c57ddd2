"""An assignment's lab notebook, from lab.md to the written answers that come back.

`source` reads lab.md, `notebook` builds the notebook, and `labkit` ships beside it. `answers` finds
what a student wrote, and `answers_page` gathers that for staff.
"""
