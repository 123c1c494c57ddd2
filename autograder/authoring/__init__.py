"""Tools for writing a course and proving it sound."""
