"""The data folder: where it is, its locks, and the documents that people edit."""
