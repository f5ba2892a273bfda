from tests.support.staff import agent, chat, member  # noqa: F401
