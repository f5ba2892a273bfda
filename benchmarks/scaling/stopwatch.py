"""Timing one case: on the clock, in processor time and in queries."""

import cProfile
import gc
import pstats
import resource
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from django.db.backends.signals import connection_created

Action = Callable[[], Any]
TRIES = 2  # The first also loads code and fills caches.
ENOUGH_SECONDS = 1.5  # Beside this much, that is little.
_queries = 0


class NothingToTime(Exception):
    pass


@dataclass(frozen=True)
class Timing:
    name: str
    cpu: float = 0  # seconds, of every thread and of the processes that it started
    wall: float = 0
    queries: int = 0
    fault: str = ""


def measure(name: str, ready: Callable[[], AbstractContextManager[Action]], profile: bool) -> Timing | None:
    tries: list[Timing] = []
    try:
        while len(tries) < TRIES and sum(each.cpu for each in tries) < ENOUGH_SECONDS:
            with ready() as action:
                gc.collect()
                gc.freeze()  # As a server does, or searching all that is loaded would fall on some case.
                cpu, wall, queries = _cpu(), time.perf_counter(), _queries
                action()
                tries.append(Timing(name, _cpu() - cpu, time.perf_counter() - wall, _queries - queries))
        if profile:
            with ready() as action, cProfile.Profile() as profiler:
                action()
            print(name)
            pstats.Stats(profiler).sort_stats("cumulative").print_stats("(flows|calls|integrations)/", 40)
            pstats.Stats(profiler).sort_stats("tottime").print_stats(15)
    except NothingToTime:
        return None
    except Exception as error:  # The rest are still worth their figures.
        return Timing(name, fault=f"{type(error).__name__}: {error}")
    return min(tries, key=lambda each: each.cpu)


def _cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _counted(execute: Callable[..., Any], *query: Any) -> Any:
    global _queries
    _queries += 1
    return execute(*query)


def _watch(connection: Any, **kwargs: Any) -> None:
    """Every thread's connection, since a chat's queries aren't made on the request's."""
    if _counted not in connection.execute_wrappers:
        connection.execute_wrappers.append(_counted)


connection_created.connect(_watch)
