"""Turning the engine's model effects into their answers. `mind` is the way in."""
