"""Every command, route and page, timed on a small input and on one ten times as large."""
