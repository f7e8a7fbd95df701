"""CPU for one streamed call: poncif's backends, beside bare aiohttp and httpx."""

import asyncio
import importlib
import importlib.metadata
import importlib.util
import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import aiohttp

TESTS = Path(__file__).parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from support.backends import ask, opened  # noqa: E402

CALLS, AT_ONCE = 1000, 8
TEXT = " ".join(["word"] * 20)  # the server echoes it, a word an event
BODY = {"model": "m", "stream": True, "messages": [{"role": "user", "content": TEXT}]}


def text_of(lines):
    events = (json.loads(line[6:]) for line in lines if line.startswith("data: {"))
    return "".join(event["choices"][0]["delta"].get("content", "") for event in events)


async def cpu_a_call(call):
    async def work(count):
        for _ in range(count):
            assert await call() == TEXT

    await work(5)
    start = time.process_time()
    await asyncio.gather(*(work(CALLS // AT_ONCE) for _ in range(AT_ONCE)))
    return (time.process_time() - start) / CALLS


async def with_poncif(model, url):
    async def call():
        return (await ask(backend, TEXT)).text

    async with opened(model, base_url=url, send_key=False) as backend:
        return await cpu_a_call(call)


async def with_aiohttp(url):
    async def call():
        async with session.post(f"{url}/v1/chat/completions", json=BODY) as response:
            return text_of([line.decode() async for line in response.content])

    async with aiohttp.ClientSession() as session:
        return await cpu_a_call(call)


async def with_httpx(name, url):
    async def call():
        async with client.stream("POST", f"{url}/v1/chat/completions", json=BODY) as response:
            return text_of([line async for line in response.aiter_lines()])

    async with importlib.import_module(name).AsyncClient(trust_env=False) as client:
        return await cpu_a_call(call)


def main():
    clients = {
        "poncif's `openai:`": partial(with_poncif, "openai:m"),
        "poncif's `anthropic:`": partial(with_poncif, "anthropic:m"),
        f"aiohttp {aiohttp.__version__} alone": with_aiohttp,
    }
    for name in filter(importlib.util.find_spec, ("httpx", "httpx2")):
        clients[f"{name} {importlib.metadata.version(name)} alone"] = partial(with_httpx, name)
    command = [sys.executable, TESTS / "support" / "messages_server.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            print("| Client | CPU a call |\n|---|---|")
            for name, measure in clients.items():
                print(f"| {name} | {asyncio.run(measure(url)) * 1000:.2f} ms |")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
