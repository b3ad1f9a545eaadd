"""CSV and Excel files as people save them. What cannot be told from the file is asked, never guessed."""
