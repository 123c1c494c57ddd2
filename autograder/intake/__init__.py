"""Turns what students handed in into submissions.

`archives` reads folders and archives alike. `layouts` shares a download out, as an `upload` for
each student. `opening` makes a `submission` of an upload, and `selection` picks what counts.
"""
