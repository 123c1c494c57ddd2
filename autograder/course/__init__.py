"""A course on disk: its `layout`, `settings` and `answer_key`, and making `stubs` and copies."""

from autograder.course.layout import Assignment, Course, bundled_course, find_course

__all__ = ["Assignment", "Course", "bundled_course", "find_course"]
