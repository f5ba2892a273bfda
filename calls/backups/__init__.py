"""One file that holds a whole install, and that restores on either database and either storage."""
