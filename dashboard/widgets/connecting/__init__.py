"""The parts of the page that connects a database."""
