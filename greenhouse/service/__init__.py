"""An installation at work: its recorders, their duties and health, and the demo."""
