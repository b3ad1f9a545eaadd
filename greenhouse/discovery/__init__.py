"""Finds out from a sample of a database where its readings are and what they mean."""
