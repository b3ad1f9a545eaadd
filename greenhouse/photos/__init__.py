"""Stored pictures, with their photos, heads and decisions."""
