from tests.flows.canvas.builder import builder  # noqa: F401
