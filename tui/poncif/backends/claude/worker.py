"""One CLI process, which answers one case at a time and forgets it before the next."""

import asyncio
import json
import re
import uuid
from collections.abc import Awaitable, Callable

from poncif.backends.claude import failures
from poncif.backends.claude.channel import Channel
from poncif.backends.claude.exchange import Exchange, Line
from poncif.backends.claude.launch import Invocation
from poncif.backends.processes import Children, scrub
from poncif.backends.protocol import CallError
from poncif.records import Answer

START_SECONDS = 60.0
TIDY_SECONDS = 2.0
# A full model name makes the CLI try the model with one token before it answers.
_SWITCH_SECONDS = 10.0


class Worker:
    """Starting, forgetting and changing prompts queue up in the background, behind `ready`."""

    def __init__(
        self, launch: Invocation, children: Children, system: str, effort: str | None
    ) -> None:
        self.system = system
        self.effort = effort
        self.used = False
        self.account: Line | None = None
        """What the CLI says of its login; None until it has started."""
        self._launch = launch
        self._variables = launch.environment(effort)
        self._channel = Channel(self._read)
        self._running = False
        self._extra_body = "{}"
        self._spent = 0.0
        self._exchange: Exchange | None = None
        self._result: asyncio.Future[Line] = asyncio.get_running_loop().create_future()
        self._cost: float | None = None
        self.ready = asyncio.create_task(
            self._step(None, lambda: self._start(children, system), START_SECONDS)
        )
        """Ends with None when the process can take a case, else with the reason why not."""

    @property
    def alive(self) -> bool:
        if self.ready.done() and (self.ready.cancelled() or self.ready.result()):
            return False
        return not (self._running and self._channel.child.ended.done())

    def can_serve(self, system: str, effort: str | None) -> bool:
        # The CLI refuses to switch to an empty system prompt.
        return effort == self.effort and (system == self.system or bool(system))

    def switch(self, system: str) -> None:
        if system != self.system:
            self.system = system
            self._then(lambda: self._set_system(system), _SWITCH_SECONDS)

    async def ask(self, turns: list[Line], extra_body: Line, exchange: Exchange) -> Answer:
        """Send a conversation, with `extra_body` added to the request that the CLI makes of it."""
        await self._set_extra_body(json.dumps(extra_body))
        self.used = True
        sent: list[str] = []
        try:
            for turn in turns[:-1]:
                await self._recall(turn, sent)
            self._exchange = exchange
            self._send_user(turns[-1], sent)
            result = await self._channel.wait_for(self._result)
            return exchange.answer(result, self._cost, lambda text: scrub(text, self._variables))
        finally:
            if self._exchange and not self._result.done():
                self._channel.request("interrupt")
            self._exchange = None
            self._then(lambda: self._forget(sent[0], sent[-1]), TIDY_SECONDS)

    async def _set_extra_body(self, text: str) -> None:
        if text != self._extra_body:
            self._extra_body = ""  # not known, should this be cancelled
            settings = {"env": {"CLAUDE_CODE_EXTRA_BODY": text}}
            await self._channel.control("apply_flag_settings", settings=settings)
            self._extra_body = text

    async def _recall(self, turn: Line, sent: list[str]) -> None:
        """Add an earlier turn, which asks the model nothing."""
        if turn["role"] == "assistant":
            self._channel.send({"type": "assistant", "uuid": str(uuid.uuid4()), "message": turn})
            return
        self._send_user(turn, sent, shouldQuery=False)
        # Or the next turn would overtake this one, and outlive the rewind.
        await self._channel.wait_for(self._result)

    def _send_user(self, turn: Line, sent: list[str], **fields: object) -> None:
        sent.append(str(uuid.uuid4()))  # the CLI drops a message whose id it has seen
        self._result = asyncio.get_running_loop().create_future()
        # `client_composed` keeps `/clear` and `@file` plain text.
        line = {"type": "user", "uuid": sent[-1], "client_composed": True, "message": turn}
        self._channel.send(line | fields)

    def stop(self) -> None:
        self.ready.cancel()
        if self._running:
            self._channel.child.stop()

    def _then(self, action: Callable[[], Awaitable[None]], seconds: float) -> None:
        self.ready = asyncio.create_task(self._step(self.ready, action, seconds))

    async def _step(
        self,
        previous: "asyncio.Task[CallError | None] | None",
        action: Callable[[], Awaitable[None]],
        seconds: float,
    ) -> CallError | None:
        if previous and (failure := await previous):
            return failure
        try:
            async with asyncio.timeout(seconds):
                await action()
            return None
        except TimeoutError:
            advice = "Check that `claude` runs in a terminal."
            failure = CallError("fatal", f"The Claude CLI was silent for {seconds:g} s. {advice}")
        except CallError as error:
            failure = error
        if self._running:
            self._channel.child.stop()
        return failure

    async def _start(self, children: Children, system: str) -> None:
        try:
            command = self._launch.command(self.effort)
            await self._channel.open(children, command, self._variables, self._launch.folder())
        except (OSError, ValueError) as error:
            advice = "Check that `claude` runs in a terminal."
            raise CallError("fatal", f"Cannot start the Claude CLI: {error}. {advice}") from error
        self._running = True
        # Without `systemPrompt`, even an empty one, Claude Code's own prompt applies.
        greeting = await self._channel.control("initialize", systemPrompt=system)
        version = greeting.get("claude_code_version")
        version = str(version or (await self._channel.control("get_binary_version")).get("version"))
        if _numbers(version) < _numbers(failures.OLDEST_VERSION):
            raise failures.too_old(version)
        self.account = greeting.get("account") or {}

    async def _set_system(self, system: str) -> None:
        await self._channel.control("set_model", model=self._launch.model, system_prompt=system)

    async def _forget(self, first: str, last: str) -> None:
        await self._channel.wait_for(self._result)
        response = await self._channel.control(
            "rewind_conversation", target_message_uuid=first, last_seen_user_message_uuid=last
        )
        if response.get("rewound") is not True:
            raise CallError("transient", "The Claude CLI could not forget the last case.")

    def _read(self, line: Line) -> None:
        if line.get("type") == "result":
            self._note_cost(line.get("total_cost_usd"))
            if not self._result.done():
                self._result.set_result(line)
        elif (exchange := self._exchange) and not self._result.done():
            was_settled = exchange.settled
            exchange.read(line)
            if exchange.settled and not was_settled:
                self._channel.request("interrupt")

    def _note_cost(self, total: float | None) -> None:
        """The CLI's total covers the life of the process, cancelled cases included."""
        self._cost = None if total is None else max(0.0, round(total - self._spent, 10))
        self._spent = max(self._spent, total or 0.0)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
