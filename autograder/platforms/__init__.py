"""One module or folder for each outside system: its downloads, grades, feedback and packaging.

`grade_file` and `handback` hold what the systems' exports share.
"""

from autograder.platforms import blackboard, brightspace, canvas, moodle
from autograder.platforms.gradescope import download as gradescope_download
from autograder.platforms.nbgrader import download as nbgrader_download

# The most distinctive layout is tried first.
DOWNLOAD_READERS = [
    system.read_download
    for system in (gradescope_download, moodle, blackboard, brightspace, canvas, nbgrader_download)
]
ROSTER_READERS = [moodle.read_worksheet]
