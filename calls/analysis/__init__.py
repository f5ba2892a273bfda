"""What is made of a call once it is over: its summary, its analysis fields and its cost."""
