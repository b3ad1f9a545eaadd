"""What a greenhouse is set to: its settings, the table of sensors, and their targets."""
