"""The Review page's parts, and what a grower sees of a review."""
