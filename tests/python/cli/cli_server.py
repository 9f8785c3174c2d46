"""Starts `pitlab serve` on a free port, and asks it questions as its page does."""

import http.client
import json
import subprocess
from urllib.parse import urlsplit

from cli_harness import PATIENCE, PITLAB


class Server:
    def __init__(self, lab, *arguments, program=PITLAB):
        command = [program, "serve", *arguments, "--port", "0"]
        self.process = lab.spawn(command, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1]
        self.port = urlsplit(self.url).port
        self.token = urlsplit(self.url).query.removeprefix("token=")

    def open(self, path, body=None, **headers):
        headers = {"Cookie": f"pitlab-{self.port}={self.token}", **headers}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection.getresponse()

    def messages(self, question, **fields):
        with self.open(f"/api/{question}", json.dumps(fields)) as response:
            return [json.loads(line) for line in response]

    def ask(self, question, **fields):
        answer = self.messages(question, **fields)[-1]
        assert "error" not in answer, answer
        return answer

    def refuse(self, question, **fields):
        return self.messages(question, **fields)[-1]["error"]
