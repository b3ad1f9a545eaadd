"""What is wrong: rules read the history, and a ledger keeps what they found."""
