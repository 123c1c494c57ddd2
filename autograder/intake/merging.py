"""Makes one class of several downloads, with one upload for each student."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.intake.handin import precedes
from autograder.intake.upload import Download, Upload


def merged(downloads: Sequence[Download]) -> Download:
    by_student: dict[str, list[Upload]] = defaultdict(list)
    for download in downloads:
        for upload in _one_each(download.uploads):
            by_student[upload.handin.student].append(upload)
    uploads = [_latest(by_student[student]) for student in sorted(by_student)]
    return Download(uploads, [node for download in downloads for node in download.strays])


def _one_each(uploads: list[Upload]) -> list[Upload]:
    """Where one download names a student twice, neither submission is picked."""
    by_student = defaultdict(list)
    for upload in uploads:
        by_student[upload.handin.student].append(upload)
    for student, (first, *others) in by_student.items():
        if others:
            names = ", ".join(name for p in (first, *others) for name in p.handin.downloaded)
            first.refusal = f"The download has several submissions for {student}: {names}."
    return [first for first, *_ in by_student.values()]


def _latest(uploads: list[Upload]) -> Upload:
    """Of one student's uploads in several downloads. The others become its earlier attempts."""
    if len(uploads) == 1:
        return uploads[0]
    tried = [(upload.as_attempt(), upload) for upload in uploads]
    newest_first = sorted(tried, key=lambda one: sum(precedes(one[0], other) for other, _ in tried))
    (newest, latest), *others = newest_first
    for attempt, upload in others:
        if attempt.files == newest.files:
            continue
        latest.earlier += upload.newest_first()
        if not precedes(attempt, newest):
            latest.refusal = (
                f"Several downloads hold different work for {latest.handin.student}, and none says "
                "which is the latest. Grade them one at a time, the oldest first."
            )
    return latest
