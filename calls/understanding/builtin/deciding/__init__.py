"""The built-in decision model: which path, if any, a caller's reply takes."""

from .ranker import MODEL, load, rank

__all__ = ["MODEL", "load", "rank"]
