from django.db import connection


def release_connection() -> None:
    """Call this before a view waits. Waiting views could otherwise hold every connection of the pool, and
    starve the work that they wait for."""
    if not connection.in_atomic_block:
        connection.close()
