"""Known mistakes: short wrong answers, each with what to tell a student whose outputs match."""
