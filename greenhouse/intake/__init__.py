"""Puts records into the store, whether they were polled or imported."""
