"""Following every route through a flow, to find what a caller could meet on one.

`slots` gives each value a few bits, so that all a call may hold is one integer. `ways` says how each step
changes it, as the engine would. `walks` spreads that over the graph, and `findings` says what is wrong.
"""
