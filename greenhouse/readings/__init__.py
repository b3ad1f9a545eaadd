"""The devices in the store, and their history."""
