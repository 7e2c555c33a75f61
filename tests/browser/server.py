"""The app in a process that a test can kill and start again."""

import subprocess
import time

import requests

from tests.support import ROOT, command, free_port

PATIENCE_SECONDS = 120


class Server:
    def __init__(self, log, options=(), program=None, **process):
        self.log = log
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*(program or command()), "serve", "--port", str(self.port), *map(str, options)]
        self.how = {"cwd": ROOT} | process

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.how)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                requests.get(f"{self.url}/_stcore/health", timeout=5)
                return self
            except requests.RequestException:
                time.sleep(0.2)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
