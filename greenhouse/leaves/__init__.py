"""What the frames say about the leaves over days."""
