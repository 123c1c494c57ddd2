"""Feedback for students and pages for staff, made from an output folder alone.

`fixes` puts a result in the order to act on, and `overview` sums up a class. `text` and `summary`
say it in plain text. `pages` says it in HTML, with `listing` for code and `drawing` for plots.
"""
