"""A strict stand-in for the Realtime Database's REST side, on loopback, for the real client to talk to.

It shares no code with the reader, so that the two cannot agree on a mistake.
"""

import json
import random
import re
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
FILTERS = {"startAt", "endAt", "equalTo", "limitToFirst", "limitToLast"}
NAMESPACE = "demo"
# Only ever shown, never asked for.
ELSEWHERE = "https://demo.europe-west1.firebasedatabase.app"


class BadRequestError(Exception):
    pass


def rank(key):
    integer = re.fullmatch(r"0|-?[1-9]\d*", key) and -(2**31) <= int(key) < 2**31
    return (0, int(key), "") if integer else (1, 0, key)


def stored(value, depth=0):
    """A value as the server keeps it: no arrays, nulls, empty objects or whole floats."""
    if isinstance(value, list):
        value = {str(index): item for index, item in enumerate(value)}
    if value == {".sv": "timestamp"}:
        return int(time.time() * 1000)
    if isinstance(value, dict):
        if depth >= 32 or any(
            re.search(r"[.$#\[\]/\x00-\x1f\x7f]", key) or len(key.encode()) > 768 for key in value
        ):
            raise BadRequestError("Invalid data; couldn't parse key")
        kept = {key: stored(item, depth + 1) for key, item in value.items()}
        return {key: item for key, item in kept.items() if item is not None} or None
    return int(value) if isinstance(value, float) and value.is_integer() else value


class FakeDatabase:
    """Set `fault` to an HTTP status, "hang", "drop", "html" or "region" to fail every request that way.

    `faulty_path` keeps the fault to one path. With a `clock`, replies tell the time as Firebase's do.
    """

    def __init__(self):
        self.root = {}
        self.fault = None
        self.faulty_path = ""
        self.clock = None
        self.no_match = None
        self.max_response_bytes = 1_000_000
        self.requests = []
        self.bytes_sent = 0
        self.connections = 0
        self.closing = threading.Event()
        self._random = random.Random(0)
        self._lock = threading.RLock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.database = self
        self.url = f"http://127.0.0.1:{self._server.server_port}?ns={NAMESPACE}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def get(self, path=""):
        node = self.root
        for key in filter(None, path.split("/")):
            node = node.get(key) if isinstance(node, dict) else None
        return None if node == {} else node

    def set(self, path, value):
        keys = [key for key in path.split("/") if key]
        value = stored(value, len(keys))
        with self._lock:
            if not keys:
                self.root = value or {}
                return
            trail = [self.root]
            for key in keys[:-1]:
                if not isinstance(trail[-1].get(key), dict):
                    trail[-1][key] = {}
                trail.append(trail[-1][key])
            trail[-1][keys[-1]] = value
            for parent, key in zip(reversed(trail), reversed(keys), strict=True):
                if parent[key] in (None, {}):
                    del parent[key]

    def push(self, path, value, arrived=None):
        milliseconds = int(1000 * (arrived.timestamp() if arrived else time.time()))
        key = "".join(DIGITS[milliseconds // 64**place % 64] for place in reversed(range(8)))
        key += "".join(self._random.choices(DIGITS, k=12))
        self.set(f"{path}/{key}", value)
        return key

    def reset_counts(self):
        self.requests, self.bytes_sent, self.connections = [], 0, 0

    def answer(self, method, path, query, body):
        with self._lock:
            if method == "GET":
                return self._sent(self._query(self.get(path), query))
            if method == "POST":
                return {"name": self.push(path, body)}
            for key, value in body.items() if method == "PATCH" else [("", body)]:
                self.set(f"{path}/{key}", value)
            return body

    def _query(self, node, query):
        filters = FILTERS & query.keys()
        if "shallow" in query:
            if filters or "orderBy" in query:
                raise BadRequestError("Mixing 'shallow' and querying parameters is not supported")
            return dict.fromkeys(node, True) if isinstance(node, dict) else node
        if "orderBy" not in query:
            if filters:
                raise BadRequestError("orderBy must be defined when other query parameters are defined")
            return node
        given = {name: json.loads(query[name]) for name in filters | {"orderBy"}}
        if given["orderBy"] != "$key":
            raise BadRequestError("Index not defined, add .indexOn to the rules")
        if {"limitToFirst", "limitToLast"} <= filters or (
            "equalTo" in filters and filters & {"startAt", "endAt"}
        ):
            raise BadRequestError("These query parameters cannot be combined")
        for name in filters:
            valid = (
                isinstance(given[name], int) and given[name] > 0
                if "limit" in name
                else isinstance(given[name], str)
            )
            if not valid:
                raise BadRequestError(f"Invalid {name}")
        keys = sorted(node, key=rank) if isinstance(node, dict) else []
        if (low := given.get("startAt", given.get("equalTo"))) is not None:
            keys = [key for key in keys if rank(key) >= rank(low)]
        if (high := given.get("endAt", given.get("equalTo"))) is not None:
            keys = [key for key in keys if rank(key) <= rank(high)]
        keys = keys[: given.get("limitToFirst")][-given.get("limitToLast", 0) :]
        return {key: node[key] for key in keys} or self.no_match

    def _sent(self, node):
        """Members come in no order, and counted keys come as an array."""
        if not isinstance(node, dict) or not node:
            return node
        if all(rank(key)[0] == 0 and int(key) >= 0 for key in node):
            length = max(map(int, node)) + 1
            if 2 * len(node) > length:
                return [self._sent(node.get(str(index))) for index in range(length)]
        return {key: self._sent(node[key]) for key in self._random.sample(list(node), len(node))}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        super().setup()
        self.server.database.connections += 1

    def handle_request(self):
        database = self.server.database
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        database.requests.append((self.command, unquote(url.path), query))
        fault = database.fault if url.path.startswith(f"/{database.faulty_path}") else None
        if fault in ("hang", "drop"):
            if fault == "hang":
                database.closing.wait(60)
            self.close_connection = True
        elif fault == "html":
            self.reply(200, "<html>Sign in to this network</html>")
        elif fault == "region":
            self.reply(
                404, json.dumps({"error": "Database lives in a different region.", "correctUrl": ELSEWHERE})
            )
        elif fault:
            self.refuse(fault, "Permission denied" if fault == 401 else "Injected fault")
        elif query.get("ns") != NAMESPACE or not url.path.endswith(".json"):
            self.refuse(
                404, "Firebase error. Please ensure that you spelled the name of your Firebase correctly"
            )
        else:
            try:
                path = unquote(url.path).removesuffix(".json")
                text = json.dumps(database.answer(self.command, path, query, json.loads(body or "null")))
                if len(text) > database.max_response_bytes:
                    raise BadRequestError("Data requested exceeds the maximum size")
            except (BadRequestError, ValueError) as error:
                self.refuse(400, str(error))
            else:
                self.reply(*((204, "") if query.get("print") == "silent" else (200, text)))

    do_GET = do_PUT = do_POST = do_PATCH = do_DELETE = handle_request  # noqa: N815

    def refuse(self, status, message):
        self.reply(status, json.dumps({"error": message}))

    def reply(self, status, text):
        body = text.encode()
        head = f"HTTP/1.1 {status} -\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        if clock := self.server.database.clock:
            head += f"Date: {formatdate(clock().timestamp(), usegmt=True)}\r\n"
        head += "\r\n"
        self.server.database.bytes_sent += len(head) + len(body)
        self.wfile.write(head.encode() + body)
