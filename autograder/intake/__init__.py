"""Turns what students handed in into submissions."""

from autograder.intake.folders import read_class, read_submission

__all__ = ["read_class", "read_submission"]
