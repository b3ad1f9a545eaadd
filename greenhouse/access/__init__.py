"""Who may see the greenhouse, and what they may do."""
