"""Files that people bring: tables of readings and folders of photos. Each import can be undone."""
