"""A webhook and a mail server on loopback, which keep what they receive."""

import json
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.support.storage import free_port


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.messages.append(message)
        self._answer()

    def do_GET(self):
        self.server.beats += 1
        self._answer()

    def _answer(self):
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class Webhook(ThreadingHTTPServer):
    """Set `status` to make it fail."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.messages, self.beats, self.status = [], 0, 200
        self.address = f"json://127.0.0.1:{self.server_port}/hook-token"
        self.url = f"http://127.0.0.1:{self.server_port}/beat-token"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def titles(self):
        return [message["title"] for message in self.messages]


@contextmanager
def mail_server():
    """Yields an Apprise address, and the list that its mails land in."""
    mails = []

    class Keeper:
        async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
            mails.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    server = Controller(
        Keeper(), hostname="127.0.0.1", port=free_port(), server_hostname="localhost", ready_timeout=60
    )
    server.start()
    try:
        yield f"mailto://127.0.0.1:{server.port}?from=leafwatch@localhost&to=grower@localhost", mails
    finally:
        server.stop()
