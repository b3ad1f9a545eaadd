class LeafwatchError(Exception):
    """Something that the user can put right. The message is one sentence with the cause and the remedy."""
