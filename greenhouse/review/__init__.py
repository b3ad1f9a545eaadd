"""The agronomist's queue: pictures are filed into cases, and each case gets one decision."""
