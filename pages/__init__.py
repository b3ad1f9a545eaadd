"""One thin file a page: ask, then draw."""
