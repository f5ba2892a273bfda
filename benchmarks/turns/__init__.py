"""Callpath and its peers, timed on the same conversation."""
