from tests.support.ops import agent, chat, member  # noqa: F401
