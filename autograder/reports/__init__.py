"""Feedback for students and pages for staff, made from an output folder alone.

`fixes` puts a result in the order to act on, and `overview` sums up a class. `text` and `summary`
say it in plain text. `pages` says it in HTML, with `listing` for code and `drawing` for plots.
`class_answers` reads the written answers, `rich_text` shows them safely, and `marking` is the page
on which staff mark them.
"""
