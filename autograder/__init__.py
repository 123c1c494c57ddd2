"""Grades programming assignments by behaviour, and names the mistake behind a wrong answer."""
