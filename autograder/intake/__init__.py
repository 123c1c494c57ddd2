"""Turns what students handed in into submissions.

`files` reads folders and archives alike. `layouts` recognises a download, with a module for each
system, and shares it out as a `parcel` for each student. `opening` makes a submission of a parcel,
and `selection` picks the files that count.
"""

from autograder.intake.files import Refused
from autograder.intake.layouts import open_download
from autograder.intake.names import Wanted
from autograder.intake.opening import open_parcel, read_submission

__all__ = ["Refused", "Wanted", "open_download", "open_parcel", "read_submission"]
