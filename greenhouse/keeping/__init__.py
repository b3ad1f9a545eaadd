"""Keeps what was recorded: backups and restoring, room on the disk, and a check of the whole installation."""
