"""Working inside other tools: nbgrader and Gradescope."""
