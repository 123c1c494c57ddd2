"""Feedback for students and a page for staff, made from an output folder alone."""
