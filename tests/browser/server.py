"""Serve a folder from a sub-path, as GitHub Pages does."""

import os
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from book.tools import ROOT

SITE = Path(os.environ.get("BOOK_HTML") or ROOT / "_build" / "html").resolve()
PREFIX = "/some/sub-path/"


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # one connection carries many files
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # the page was closed
            super().handle()

    def do_GET(self):
        if self.path == "/favicon.ico":  # the browser's own request
            self.send_response(204)
            self.end_headers()
        elif self.path.startswith(PREFIX):
            self.path = "/" + self.path.removeprefix(PREFIX)
            super().do_GET()
        else:
            self.send_error(404)

    def end_headers(self):
        if self.path.startswith(("/_static/", "/_frames/")):
            self.send_header("Cache-Control", "max-age=600")  # as GitHub Pages does
        super().end_headers()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serve(folder):
    """Yield the address of the folder."""
    with Server(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()
