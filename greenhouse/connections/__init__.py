"""Opening, surveying and saving the connection to a database."""
