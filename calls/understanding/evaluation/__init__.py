"""Measuring the configured models on labelled turns."""
