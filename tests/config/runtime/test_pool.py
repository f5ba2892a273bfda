import threading

from django.db import connection, connections

from flows.models import Workspace


def test_a_connection_that_was_cut_just_after_its_check_is_not_handed_out(transactional_db):
    counts = []

    def request():
        counts.append(Workspace.objects.filter(name="Nobody's").count())
        connections.close_all()

    for _ in range(3):
        for _ in range(8):  # Until each of the pool's has been checked.
            (thread := threading.Thread(target=request)).start()
            thread.join()
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity "
                    "WHERE datname = current_database() AND pid <> pg_backend_pid()"
                )
    assert counts == [0] * 24
