"""Turns what students handed in into submissions.

`archives` reads folders and archives alike. `layouts` shares a download out, as an `upload` for
each student; `labels` tells people's names from versions', and `merging` joins downloads. `opening`
makes a `submission` of an upload, and `selection`, `notebook_answers` and `notebooks` pick what
counts.
"""
