"""The server's side of the canvas. Its browser side is built from flows/builder."""
