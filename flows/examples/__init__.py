"""The example agents, their scenarios, and the demo shop that their tools call."""
