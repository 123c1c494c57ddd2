"""Final grades, as a plain table or in an LMS's own gradebook file."""
