"""A real HTTP server on loopback that records what it is sent."""

import contextlib
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    method: str
    path: str
    headers: Message
    body: bytes
    port: int


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # Or each body would wait 40 ms behind its headers.

    def handle(self):
        with contextlib.suppress(OSError):  # Clients give up on purpose.
            super().handle()

    def receive(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.received.append(
            Received(self.command, self.path, self.headers, body, self.client_address[1])
        )
        self.server.answer(self)

    do_GET = do_POST = receive

    def reply(self, status=200, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """`answer` is given the handler, and usually calls its `reply`. Use the server in a `with` block."""

    request_queue_size = 128

    def __init__(self, answer=Handler.reply, tls=None, host="127.0.0.1"):
        super().__init__((host, 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer = answer
        self.received = []
        self.closing = threading.Event()
        self.url = f"http://{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()
