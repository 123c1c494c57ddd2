"""The tables of the course. README.md beside this file is their data card."""
