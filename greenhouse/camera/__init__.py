"""Stands in for the rig's Pi script: takes a photo, diagnoses it, and writes the rig's records."""
