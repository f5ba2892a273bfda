"""One file that holds a whole install, and that restores on either database and either storage."""


class BackupError(Exception):
    """The message names the cause."""
