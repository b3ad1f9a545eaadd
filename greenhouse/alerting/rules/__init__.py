"""Each rule turns a stretch of history into findings, and writes nothing."""
