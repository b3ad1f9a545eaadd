"""Copies one live source into the store."""
