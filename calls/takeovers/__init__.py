"""The staff's side of taking chats over and listening in. docs/taking-over.md describes it."""
