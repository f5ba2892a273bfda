"""What an LLM is asked, and the checks on what it answers."""
