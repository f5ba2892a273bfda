"""Every page, timed on a full database."""
