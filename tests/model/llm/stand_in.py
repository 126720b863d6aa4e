"""A chat server on loopback that answers as a test tells it to."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


def said(content, finish_reason="stop", model="tiny"):
    text = content if isinstance(content, str) else json.dumps(content)
    choice = {"message": {"content": text}, "finish_reason": finish_reason}
    return 200, {"model": model, "choices": [choice]}


class StandIn(ThreadingHTTPServer):
    """`script` gives the first replies as (status, body, headers), and `answer(data)` the rest."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests = [], []
        self.models = [{"id": "tiny"}]
        self.answer = lambda data: said({"relation": "different"})
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, {"data": self.server.models})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(
            request | {"path": self.path, "key": self.headers["Authorization"]}
        )
        data = json.loads(request["messages"][-1]["content"])
        self.reply(*(self.server.script.pop(0) if self.server.script else self.server.answer(data)))

    def reply(self, status, body, headers=()):
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Retry-After": "0.01"}
        for name, value in (usual | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
