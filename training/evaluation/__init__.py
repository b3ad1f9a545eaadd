"""Measures how far a head can be trusted, and writes that down once as a report."""
