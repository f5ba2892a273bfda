"""Test callers: conversations with a draft that nobody has to write.

`described` has an LLM play a caller, and `planned` makes one for each path. Both talk through a
`conversation`, and `report` sums their runs up. Only `rounds` uses the database.
"""
