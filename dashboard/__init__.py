"""The app shell, shared widgets and charts, and the command line."""
