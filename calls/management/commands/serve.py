import asyncio
import errno
import logging
import signal
import socket
import sys
import time
from types import FrameType
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.utils.module_loading import import_string

from calls.live import capacity
from calls.live.sockets import SocketProtocol
from flows import setup

logger = logging.getLogger(__name__)

ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}


class Command(BaseCommand):
    help = "Run Callpath: the admin, the API, live calls and, without REDIS_URL, the background work."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="the port (8000); 0 takes a free one")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        # First, so that a busy port never costs the one showing of the password.
        with _listen(host, port) as listener:
            address, port = listener.getsockname()[:2]
            name = ANY_ADDRESS.get(address) or (f"[{address}]" if ":" in address else address)
            settings.CALLPATH_OWN_URL = url = f"http://{name}:{port}"
            settings.ALLOWED_HOSTS += [name, host]
            if address in ANY_ADDRESS and not settings.CALLPATH_HOSTS_ARE_NAMED:
                settings.ALLOWED_HOSTS += ["*"]
            settings.CALLPATH_TAKES_CALLS, settings.CALLPATH_EMBEDDED_WORKER = True, not settings.REDIS_URL

            application = import_string(settings.ASGI_APPLICATION)
            setup.migrate()
            # The key is made when it is first read.
            str(settings.SECRET_KEY)
            self._greet(url, setup.first_start())
            if fault := setup.key_fault():  # The admin stays up, for whoever has lost the key for good.
                logger.error(fault)
            connection.close()
            _run(application, listener)

    def _greet(self, url: str, password: str | None) -> None:
        lines = [f"Callpath is at {url}/admin/", f"  API docs: {url}/api/v1/docs/"]
        lines.append(f"  Data:     {settings.CALLPATH_HOME}")
        if password and not settings.CALLPATH_ADMIN_PASSWORD:
            lines += [f"  Username: {setup.ADMIN}", f"  Password: {password}"]
            lines.append(f"This is shown once. To set another: callpath changepassword {setup.ADMIN}")
        if settings.REDIS_URL:
            lines.append("With REDIS_URL, also run `celery -A config worker` and `celery -A config beat`.")
        self.stdout.write("\n".join(lines))
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"{port} isn't a port. Use one from 1 to 65535.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
        # Connections inherit this. Without it, small audio frames would wait to be sent together.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use. Stop what uses it, or choose another with --port."
            ) from None
        raise CommandError(f"Can't listen on {host}, port {port}: {error.strerror}.") from None


class DrainingServer(uvicorn.Server):
    """On SIGTERM it stays up for a while, refusing new calls, so that its own can finish."""

    _drain_until = 0.0

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        first = sig == signal.SIGTERM and not capacity.stopping
        self._drain_until = time.monotonic() + (settings.CALLPATH_DRAIN_SECONDS if first else 0)
        capacity.stopping = True
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        while capacity.live() and time.monotonic() < self._drain_until:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        # This closes each socket with 1012, which hands its call over.
        await super().shutdown(sockets)


def _run(application: Any, listener: socket.socket) -> None:
    logging.captureWarnings(True)  # or they would break a log of JSON lines
    config = uvicorn.Config(
        application,
        lifespan="on",
        ws=SocketProtocol,
        log_config=None,
        access_log=False,  # A socket's URL holds its token.
        timeout_graceful_shutdown=10,
        ws_per_message_deflate=False,  # Sound barely shrinks, and each socket's compressor takes memory.
        ws_max_size=2 * 1024 * 1024,
    )
    # Other threads keep the interpreter for this long while sound waits. The usual is 5 ms.
    sys.setswitchinterval(0.001)
    server = DrainingServer(config)
    # Uvicorn raises the signal again once it has stopped, which would turn a clean stop into a failure.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
    server.run([listener])
    if not server.started:
        raise CommandError("The server didn't start. The cause is above.")
