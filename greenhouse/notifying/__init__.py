"""Tells people: what is worth saying goes into an outbox, and a courier delivers it through Apprise."""
