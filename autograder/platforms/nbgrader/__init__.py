"""nbgrader. Only `download` and `package` can be imported where it is not installed."""
