"""Loopback stand-ins for the hosts that data is downloaded from."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

COMMIT = "c0ffee" + "0" * 34


class Cut(bytes):
    """A file whose download breaks off halfway."""


@contextmanager
def file_server(files):
    """Serve `files` (path -> bytes). Yields the address and the list of paths asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(path := urlsplit(self.path).path)
            content = files.get(path)
            self.send_response(404 if content is None else 200)
            self.send_header("Content-Length", str(len(content or b"")))
            self.send_header("ETag", hashlib.sha256(content or b"").hexdigest())
            self.send_header("X-Repo-Commit", COMMIT)
            if content is None:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            return content[: len(content) // 2] if isinstance(content, Cut) else content or b""

        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.wfile.write(self.do_HEAD())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def hub_files(repo, name, content):
    """What the Hub serves for a data set of one file, at the commit `COMMIT`."""
    info = {"id": repo, "sha": COMMIT, "siblings": [{"rfilename": name}]}
    entry = {"type": "file", "path": name, "size": len(content), "oid": "0" * 40}
    api = f"/api/datasets/{repo}"
    answers = {
        api: info,
        f"{api}/revision/{COMMIT}": info,
        f"{api}/tree/{COMMIT}": [entry],
        f"{api}/paths-info/{COMMIT}": [entry],
    }
    files = {path: json.dumps(answer).encode() for path, answer in answers.items()}
    return files | {f"/datasets/{repo}/resolve/{COMMIT}/{name}": content}
