"""Turning the engine's model effects into their answers."""

from calls.understanding.mind import Mind, warm_up

__all__ = ["Mind", "warm_up"]
