"""Cloud Storage on loopback."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from gcp_storage_emulator.server import create_server
from google.auth.credentials import AnonymousCredentials
from google.cloud.storage import Client

BUCKET = "demo.firebasestorage.app"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class StorageEmulator:
    """Clients find it through STORAGE_EMULATOR_HOST, which must be set to `url`."""

    name = BUCKET

    def __init__(self):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self._server = create_server("127.0.0.1", port, in_memory=True, default_bucket=BUCKET)
        client = Client("demo", AnonymousCredentials(), client_options={"api_endpoint": self.url})
        self._bucket = client.bucket(BUCKET)

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    def put(self, name, content):
        self._bucket.blob(name).upload_from_string(content, content_type="image/jpeg")

    def empty(self):
        self._server.wipe(keep_buckets=True)


@contextmanager
def refusing_storage(status):
    """The address of a server that answers everything with this status, as Storage does on the free plan."""

    class Refusal(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_error(status)

        do_POST = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Refusal) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
