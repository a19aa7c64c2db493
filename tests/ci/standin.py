"""A scripted HTTP server on loopback, for GitHub and for faults that a real master rarely has."""
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    # "drop" closes without a word; "cut" and "cut-unmarked" send half of the body.
    fault: str = ""


class StandIn:
    """`routes` maps a path, with or without its query, to a reply or to a list of them in turn.

    The path of a write starts with its method. A route may also be a function of the whole path.
    """

    def __init__(self, story, tls=None):
        self.routes = {}
        self.requests = []
        self.writes = []
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                stand_in.requests.append((self.path, self.headers))
                stand_in.send(self, stand_in.reply_for(self.path))

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"])).decode()
                if "json" in self.headers["Content-Type"]:
                    body = json.loads(body)
                stand_in.writes.append((self.command, self.path, body))
                stand_in.send(self, stand_in.reply_for(f"{self.command} {self.path}"))

            do_PATCH = do_POST

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        # A client that is killed, or refuses the certificate, is part of some tests.
        server.handle_error = lambda *_: None
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        story.addCleanup(server.server_close)
        story.addCleanup(server.shutdown)

    def reply_for(self, path):
        reply = self.routes.get(path, self.routes.get(path.split("?")[0]))
        if callable(reply):
            reply = reply(path)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        return reply or Reply({"message": "Not Found"}, 404)

    @staticmethod
    def send(handler, reply):
        if reply.fault == "drop":
            return
        body = reply.body
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        handler.send_response(reply.status)
        for name, value in reply.headers.items():
            handler.send_header(name, value)
        if reply.fault != "cut-unmarked":
            handler.send_header("Content-Length", str(len(body)))
        handler.end_headers()
        handler.wfile.write(body[:len(body) // 2] if reply.fault else body)
