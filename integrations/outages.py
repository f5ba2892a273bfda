"""Which providers are down, so that callers don't each wait to find out.

Asking and telling only touch memory. Threads of this module's own try a provider again, and share what
this process knows through Redis, where there is one.
"""

import asyncio
import json
import logging
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from dataclasses import astuple, dataclass, field, replace
from functools import cache
from itertools import chain, repeat
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import connections
from redis import Redis, RedisError

logger = logging.getLogger(__name__)

Retry = Callable[[], Coroutine[Any, Any, object]]

PAUSES = (0.0, 1.0, 2.0, 5.0, 15.0)  # before each try, the last one from then on
RETRY_SECONDS = 30
FORGET_SECONDS = 3600  # when no call has wanted it for so long
SHARE_SECONDS, SHARED_FOR = 0.5, 10
KEY = "callpath:outages"


@dataclass
class Outage:
    why: str
    no_credit: bool = False
    silent: bool = False  # it hangs, so finding out costs a whole deadline
    confirmed: bool = False  # a try in the background has failed too
    began: float = field(default_factory=time.time)
    wanted_at: float = field(default_factory=time.time)


@dataclass(frozen=True)
class Service:
    """One thing that a provider does for a workspace. Its others may still work."""

    workspace_id: int | None
    provider: str
    use: str  # as staff would name it: a model, "listening" or "speaking"

    def outage(self) -> Outage | None:
        """While there is one, go straight to the fallback."""
        start()
        if own := _own.get(self):
            own.wanted_at = time.time()
        return own or _others.get(self)

    def silence_nearby(self) -> Outage | None:
        """While this one has no outage, that of another use of its provider's, which hangs."""
        down = _others | _own
        near = (each for other, each in down.items() if each.silent and replace(other, use=self.use) == self)
        return None if self in down else next(near, None)

    def worked(self) -> None:
        _worked_at[self] = time.monotonic()
        _own.pop(self, None)
        _relapses.pop(self, None)

    def failed(
        self,
        why: str,
        retry: Retry,
        *,
        since: float | None = None,
        no_credit: bool = False,
        silent: bool = False,
    ) -> None:
        """For a fault of the provider's, and not of one request. It is skipped until `retry` returns.

        `retry` runs on another thread and loop. `since` is when the failed request began, on the monotonic
        clock: a provider that has served someone else meanwhile isn't down.
        """
        if since is not None and _worked_at.get(self, 0) > since and not no_credit:
            return
        start()
        began = time.time() - (time.monotonic() - since if since else 0)
        outage = Outage(why, no_credit, silent, confirmed=no_credit or _relapses[self] >= 2, began=began)
        if _own.setdefault(self, outage) is outage:
            logger.warning("%s (%s) is skipped until it answers again. %s", self.provider, self.use, why)
            threading.Thread(target=_retry, args=(self, outage, retry), name="outage", daemon=True).start()


_own: dict[Service, Outage] = {}
_others: dict[Service, Outage] = {}
_worked_at: dict[Service, float] = {}
# Outages with no real request served between them: it passes the small tries, and fails callers.
_relapses: Counter[Service] = Counter()
_sharing = threading.Lock()


def confirmed() -> dict[Service, Outage] | None:
    """Those of every process that staff should hear of, or None while Redis doesn't say. It may block."""
    if settings.REDIS_URL and not _share(settings.REDIS_URL):
        return None
    return {service: each for service, each in (*_others.items(), *_own.copy().items()) if each.confirmed}


def start() -> None:
    """Begins to listen to the other processes."""
    if settings.REDIS_URL:
        _sharer(os.getpid())


def forget() -> None:
    for known in (_own, _others, _worked_at, _relapses):
        known.clear()


def _retry(service: Service, outage: Outage, retry: Retry) -> None:
    _relapses[service] += 1
    for pause in chain(PAUSES[2 * (_relapses[service] - 1) :], repeat(PAUSES[-1])):
        time.sleep(pause)
        if _own.get(service) is not outage or time.time() > outage.wanted_at + FORGET_SECONDS:
            break
        try:
            asyncio.run(_in_time(retry))
        except Exception as error:
            outage.confirmed = True
            outage.no_credit |= getattr(error, "no_credit", False)
        else:
            _worked_at[service] = time.monotonic()
            break
        finally:
            connections.close_all()
    if _own.get(service) is outage:
        _own.pop(service, None)


async def _in_time(retry: Retry) -> None:
    async with asyncio.timeout(RETRY_SECONDS):
        await retry()


@cache
def _sharer(pid: int) -> None:
    def keep_sharing() -> None:
        while True:
            if url := settings.REDIS_URL:
                _share(url)
            time.sleep(SHARE_SECONDS)

    threading.Thread(target=keep_sharing, name="outages", daemon=True).start()


@cache
def _redis(url: str, pid: int) -> tuple[Any, bytes]:
    return Redis.from_url(url, socket_connect_timeout=1, socket_timeout=2), uuid4().hex.encode()


def _share(url: str) -> bool:
    """Each process writes its own field, which lapses if the process dies and so stops trying."""
    global _others
    redis, me = _redis(url, os.getpid())
    with _sharing:
        try:
            rows = [(astuple(service), astuple(outage)) for service, outage in _own.copy().items()]
            if rows:
                redis.hset(KEY, me, json.dumps([time.time() + SHARED_FOR, rows]))
            told = {who: json.loads(text) for who, text in redis.hgetall(KEY).items()}
            over = [who for who, (end, _) in told.items() if end < time.time() or (who == me and not rows)]
            if over:
                redis.hdel(KEY, *over)
        except RedisError:
            _others = {}
            return False
        theirs = (row for who in told.keys() - {me, *over} for row in told[who][1])
        found = [(Service(*service), Outage(*outage)) for service, outage in theirs]
        _others = dict(sorted(found, key=lambda row: (row[1].no_credit, row[1].confirmed)))
    return True
