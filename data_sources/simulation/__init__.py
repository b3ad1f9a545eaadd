"""A seeded PLANTESA rig, and the leaves that its camera sees."""
