"""Working inside other tools: Jupyter, nbgrader and Gradescope."""
