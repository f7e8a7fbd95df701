"""The model that writes prompts and cases, and reads answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from poncif.backends.catalog import endpoint_of, kind_of, split_model
from poncif.backends.protocol import Connection
from poncif.engine.caller import Call, Caller, Halt
from poncif.engine.events import Listener, Notice, Preparing
from poncif.engine.meter import Meter
from poncif.engine.workspace import Workspace
from poncif.errors import PoncifError
from poncif.project.project import Project
from poncif.records import Answer, Generation, Image, Part, Request
from poncif.text import one_line

_CHARACTERS_A_TOKEN = 3
_FEWEST_TOKENS = 300


class OutOfBudget(PoncifError):
    """No more calls may start."""


@dataclass(frozen=True, slots=True)
class Form:
    """The reply that is expected."""

    characters: int
    opening: str
    closing: str
    """A reply that is cut off after this is still of use."""


def writer_connection(project: Project, model: str | None) -> Connection:
    """The prompt's own model by default. Another on the same backend shares its server."""
    own = project.connection
    if model is None:
        if own is None:
            hint = "Pass --writer or --model, or add 'model:' to the front matter."
            raise PoncifError("No model is chosen.", hint=hint, path=project.path)
        return own
    if own and split_model(own.model)[0] == split_model(model)[0]:
        return replace(own, model=model)
    return Connection(model, concurrency=kind_of(model).concurrency)


class Writer:
    def __init__(
        self, workspace: Workspace, model: str | None, meter: Meter, listener: Listener
    ) -> None:
        self._project = workspace.project
        self.connection = writer_connection(self._project, model)
        self._backends = workspace.backends
        self._meter = meter
        self._listener = listener
        self.model = self.connection.model
        self.sees_images = "images" in kind_of(self.model).honours
        """Until a request with images fails: the backend may take them, and the model not."""

    async def ask(self, system: str, text: str, form: Form, images: Sequence[Image] = ()) -> str:
        """Raises `PoncifError` when no reply comes. `images` go only to a model that takes them."""
        parts: tuple[Part, ...] = (text, *(images if self.sees_images else ()))
        request = Request.single(system, parts, self.generation(form))
        [answer] = await self.answer([request], "is writing")
        if answer.stop == "error" and request.images:
            self.sees_images = False
            return await self.ask(system, text, form)
        if answer.stop == "error":
            raise PoncifError(f"The writer failed: {one_line(answer.detail)}")
        if answer.stop == "refused":
            raise PoncifError("The writer refused.")
        if answer.stop == "cut_off" and form.closing not in answer.text:
            raise PoncifError("The writer's reply was cut off.")
        return answer.text

    def generation(self, form: Form) -> Generation:
        generation = Generation(self.model, endpoint_of(self.connection))
        if self.model != "local":
            return generation  # it may think at length before it writes
        # The embedded model keeps to a form only when it is started on it.
        tokens = max(_FEWEST_TOKENS, form.characters // _CHARACTERS_A_TOKEN)
        return replace(generation, max_tokens=tokens, prefill=form.opening)

    async def answer(self, requests: Sequence[Request], doing: str) -> list[Answer]:
        """In the order asked. `doing` follows the model's name in a notice."""
        self._project.require_consent()
        connection = self.connection
        backend = await self._backends.get(connection)
        await backend.start(self._report_setup)
        self._notice(f"{self.model} {doing}")
        answers: dict[int, Answer] = {}
        calls = [Call(one, partial(answers.__setitem__, at)) for at, one in enumerate(requests)]
        caller = Caller(backend, connection, self._timeout(), self._meter, self._notice)
        try:
            await caller.call_all(calls)
        except Halt as halt:
            if halt.reason == "budget":
                raise OutOfBudget(str(halt)) from None
            raise PoncifError(f"The writer failed: {halt}") from None
        await backend.rest()
        return [answers[at] for at in range(len(requests))]

    def _timeout(self) -> float:
        if "timeout" in self._project.key_lines:
            return self._project.timeout
        return kind_of(self.model).timeout

    def _notice(self, message: str) -> None:
        self._listener(Notice(message))

    def _report_setup(self, message: str, fraction: float | None = None) -> None:
        self._listener(Preparing(message, fraction))
