"""Feedback for students and a page for staff, made from an output folder alone.

`fixes` puts a result in the order to act on, and `overview` sums up a class. `text` and `summary`
say it in plain text. `pages` says it in HTML, with `listing` for code and `drawing` for plots.
`bundles` packs it for an LMS.
"""

from pathlib import Path


def write_reports(out: Path, jobs: int | None = None) -> Path:
    """Write every student's page and the class page, and return the path of the class page."""
    # Imported here, so that those who want only `text` do not wait for Jinja2.
    from autograder.reports.pages import write_pages
    from autograder.staff import load_class

    return write_pages(load_class(out), jobs)
