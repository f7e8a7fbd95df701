"""The child that holds the model and generates answers in batches."""

import os
import queue
import sys
from pathlib import Path

import ctranslate2

from poncif.backends.local.batching import Generating, Prefixes, kindred, next_batch
from poncif.backends.local.chat import END_OF_TEXT, Chat
from poncif.backends.local.pipe import Message, Parent
from poncif.text import one_line

PROMPT_TOKENS = 4096  # attention needs memory in the square of this
ANSWER_TOKENS = 4096
_LONGEST_TOKEN = 128  # characters
_TOP_K = 40
_COLDEST = 0.01  # below this, sampling is greedy
_MOST_THREADS = 8
_GATHER_SECONDS = 0.02
_FIRST_GUESS_TOKENS = 16.0
_HALF_A_CHARACTER = "\ufffd"


class Worker:
    def __init__(self) -> None:
        self._inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._wanted: set[int] = set()
        self._waiting: list[Generating] = []
        self._prefixes = Prefixes()
        self._answer_tokens = _FIRST_GUESS_TOKENS
        self._parent = Parent(self._receive)

    def serve(self, folder: Path) -> None:
        try:
            self._chat = Chat(folder)
            self._generator = ctranslate2.Generator(
                str(folder), compute_type="int8", intra_threads=_threads()
            )
        except Exception as error:  # tokenizers raises nothing narrower
            message = f"The local model could not be loaded: {one_line(str(error), 200)}."
            self._parent.send(error=message, hint=f"Delete {folder} and run again.")
            return
        self._parent.send(ready=True)
        while True:
            self._gather()
            if self._waiting:
                self._generate(kindred(self._waiting))

    def _receive(self, message: Message) -> None:
        """On the listening thread, so that a job can be cancelled while it is generated."""
        if "cancel" in message:
            self._wanted.discard(message["cancel"])
        else:
            self._wanted.add(message["job"])
            self._inbox.put(message)

    def _gather(self) -> None:
        """Wait for work, then a moment more for the calls that come with it."""
        try:
            self._admit(self._inbox.get(timeout=_GATHER_SECONDS if self._wanted else None))
            while True:
                self._admit(self._inbox.get(timeout=_GATHER_SECONDS))
        except queue.Empty:
            self._waiting = [job for job in self._waiting if job.id in self._wanted]

    def _admit(self, call: Message) -> None:
        system, turns, prefill = call["system"], call["turns"], call["prefill"]
        texts = (system, *(text for _, text in turns), prefill)
        hopeless = sum(map(len, texts)) > PROMPT_TOKENS * _LONGEST_TOKEN
        if hopeless or len(prompt := self._chat.prompt(system, turns, prefill)) > PROMPT_TOKENS:
            reason = f"The prompt is over the local model's limit of {PROMPT_TOKENS:,} tokens."
            self._end(call["job"], rejected=f"{reason} Shorten it, or use another model.")
            return
        temperature = call["temperature"] if call["temperature"] >= _COLDEST else 0
        max_tokens = min(call["max_tokens"], ANSWER_TOKENS)
        self._waiting.append(Generating(call["job"], prompt, temperature, max_tokens))

    def _generate(self, jobs: list[Generating]) -> None:
        batch = next_batch(jobs, self._answer_tokens)
        self._waiting = [job for job in self._waiting if job not in batch]
        prefix = self._prefixes.choose([job.prompt for job in jobs])
        if prefix.clear_first:
            self._generator.unload_model()
            self._generator.load_model()
        for job in batch:
            self._parent.send(job=job.id, begin=True)
        temperature = batch[0].temperature
        self._generator.generate_batch(
            [job.prompt[len(prefix.tokens) :] for job in batch],
            static_prompt=prefix.tokens or None,
            cache_static_prompt=prefix.cached,
            include_prompt_in_result=False,
            max_length=max(job.max_tokens + len(job.prompt) for job in batch),
            sampling_topk=_TOP_K if temperature else 1,
            sampling_temperature=temperature or 1,
            callback=lambda step: self._step(batch[step.batch_id], step.token, step.token_id),
        )
        self._answer_tokens = (self._answer_tokens + max(job.generated for job in batch)) / 2

    def _step(self, job: Generating, token: str, token_id: int) -> bool:
        """Pass one token on, and say whether the job is over."""
        if job.id not in self._wanted:
            return True
        job.generated += 1
        job.undecoded.append(token_id)
        over = token == END_OF_TEXT or job.generated >= job.max_tokens
        text = self._chat.text(job.undecoded)
        if over or not text.endswith(_HALF_A_CHARACTER):
            job.undecoded.clear()
            if piece := text.rstrip(_HALF_A_CHARACTER):
                self._parent.send(job=job.id, text=piece)
        if over:
            stop = "end" if token == END_OF_TEXT else "cut_off"
            self._end(job.id, stop=stop, tokens_in=len(job.prompt), tokens_out=job.generated)
        return over

    def _end(self, job: int, **outcome: object) -> None:
        self._wanted.discard(job)
        self._parent.send(job=job, **outcome)


def _threads() -> int:
    if (chosen := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


if __name__ == "__main__":
    Worker().serve(Path(sys.argv[1]))
