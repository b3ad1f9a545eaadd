"""What the air means for the plants: its dryness, its humid hours, and the diseases that it favours."""
