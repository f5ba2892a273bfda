from calls.review import agent_tests, erasure, replays  # noqa: F401 (Celery looks for tasks only here)
from calls.review.callers import rounds  # noqa: F401
from flows.base.jobs import sweep


@sweep(every=60)
def finish_erasures() -> None:
    erasure.finish()
