"""The floor: the standard library, with no streaming, store, retry or analysis."""

import csv
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit


def scores(rows):
    connection, found = HTTPConnection(urlsplit(os.environ["OPENAI_BASE_URL"]).netloc), []
    for row in rows:
        message = {"role": "user", "content": os.environ["PROMPT"].replace("{{text}}", row["text"])}
        body = json.dumps({"model": "test", "messages": [message]}).encode()
        connection.request("POST", "/v1/chat/completions", body)
        answer = json.load(connection.getresponse())["choices"][0]["message"]["content"]
        found.append(json.loads(answer)["score"])
    return found


if __name__ == "__main__" and "--help" not in sys.argv:
    cases = list(csv.DictReader(Path("cases/job.csv").read_text().splitlines()))
    with ThreadPoolExecutor(8) as pool:
        print(sum(map(sum, pool.map(scores, (cases[at::8] for at in range(8))))) / len(cases))
