"""Servers and data that tests set up for themselves."""
