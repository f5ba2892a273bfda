"""The staff's side of taking chats over and listening in. docs/handing-over.md describes it."""
