"""Measurements. docs/benchmarks.md and docs/accuracy.md hold the figures and the methods."""
