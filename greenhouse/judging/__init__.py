"""Diagnosing stored pictures, and teaching the heads that do it."""
