"""The weekly report: one HTML file that needs nothing else, and prints well."""
