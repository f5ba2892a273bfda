"""A call while it runs: its loop, its line, its lease and its socket."""
