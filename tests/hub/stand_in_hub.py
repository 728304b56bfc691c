"""As much of the Hub as the real client needs to publish and download a model, on loopback."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

USER = "org"
TOKEN = "hf_" + "standin" * 5
REPO = r"([\w.-]+/[\w.-]+)"


@dataclass
class Repo:
    private: bool
    files: dict = field(default_factory=dict)
    commits: list = field(default_factory=list)

    @property
    def sha(self):
        return hashlib.sha1(repr(self.files).encode()).hexdigest()


class StandInHub(ThreadingHTTPServer):
    """Like the Hub, it makes a repository public unless told otherwise, and takes weights through LFS."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.blobs, self.requests = {}, {}, []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, repo_id, folder):
        self.repos[repo_id] = Repo(False, {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()})


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append(f"{self.command} {path}")
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_owner = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if self.command == "POST" and not is_owner:
            return self.send({"error": "Invalid credentials"}, 401)
        for pattern, route in [
            ("/api/repos/create", self.create),
            ("/api/validate-yaml", lambda: self.send({"errors": [], "warnings": []})),
            (r"/lfs/(\w+)", self.store_blob),
        ]:
            if match := re.fullmatch(pattern, path):
                return route(*match.groups())
        for pattern, route in [
            (rf"/api/models/{REPO}(?:/revision/\w+)?", self.info),
            (rf"/api/models/{REPO}/tree/\w+(/.*)?", self.tree),
            (rf"/api/models/{REPO}/preupload/main", self.preupload),
            (rf"/api/models/{REPO}/commit/main", self.commit),
            (rf"/{REPO}\.git/info/lfs/objects/batch", self.lfs_batch),
            (rf"/{REPO}/resolve/\w+/(.+)", self.download),
        ]:
            if match := re.fullmatch(pattern, path):
                self.repo_id, *arguments = match.groups()
                self.repo = self.server.repos.get(self.repo_id)
                if self.repo and (is_owner or not self.repo.private):
                    return route(*arguments)
        return self.send({"error": "Not found"}, 404, {"X-Error-Code": "RepoNotFound"})

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def create(self):
        request = json.loads(self.body)
        repo_id = f"{request['organization'] or USER}/{request['name']}"
        status = 409 if repo_id in self.server.repos else 200
        self.server.repos.setdefault(repo_id, Repo(request.get("visibility") == "private"))
        self.send({"url": f"{self.server.url}/{repo_id}"}, status)

    def info(self):
        siblings = [{"rfilename": name} for name in self.repo.files]
        self.send({"id": self.repo_id, "sha": self.repo.sha, "private": self.repo.private, "siblings": siblings})

    def tree(self, folder):
        files = {} if folder else self.repo.files
        self.send([{"type": "file", "path": name, "size": len(data), "oid": "0" * 40} for name, data in files.items()])

    def preupload(self):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(".safetensors") else "regular" for path in paths}
        self.send({"files": [{"path": path, "uploadMode": modes[path], "shouldIgnore": False} for path in paths]})

    def lfs_batch(self):
        objects = json.loads(self.body)["objects"]
        for one in objects:
            one["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{one['oid']}"}}
        self.send({"objects": objects})

    def store_blob(self, oid):
        self.server.blobs[oid] = self.body
        self.send({})

    def commit(self):
        header, *files = (json.loads(line)["value"] for line in self.body.splitlines())
        for file in files:
            content = self.server.blobs[file["oid"]] if "oid" in file else base64.b64decode(file["content"])
            self.repo.files[file["path"]] = content
        self.repo.commits.append(header["summary"])
        self.send({"commitUrl": f"{self.server.url}/{self.repo_id}/commit/{self.repo.sha}", "commitOid": self.repo.sha})

    def download(self, name):
        headers = {"X-Repo-Commit": self.repo.sha}
        if name not in self.repo.files:
            return self.send({"error": "No such file"}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        content = self.repo.files[name]
        self.send(content, 200, headers | {"ETag": f'"{hashlib.sha256(content).hexdigest()}"'})

    def send(self, content, status=200, headers=None):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, *_):
        pass
