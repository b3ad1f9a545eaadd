"""Builds and evaluates the model from a folder of photos."""
