"""Counts what is spent, against a budget."""

import asyncio
import sys
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from poncif.project.project import Budget

_ROUNDING = 1e-9

Price = Callable[[], float | None]
"""What one caller's dearest call has cost so far; None before its first."""


@dataclass(slots=True)
class Meter:
    """Several runs may share one, in turn or at the same time."""

    budget: Budget | None = None
    calls: int = 0
    """Attempts started, retries included."""
    cost: float = 0.0
    """Includes an estimate for each attempt that failed after the model may have started."""
    unpriced: bool = False
    """A call came back with no cost, so a budget in dollars cannot be kept."""
    warning: str = ""
    """What a backend last said of the account, such as that a subscription is near its limit."""
    unagreed: bool = False
    """Calls stopped because more would be paid as a subscription's extra usage."""
    _in_flight: Counter[Price] = field(default_factory=Counter, repr=False, compare=False)
    _landed: asyncio.Event = field(default_factory=asyncio.Event, repr=False, compare=False)

    @asynccontextmanager
    async def reserving(self, price: Price) -> AsyncIterator[None]:
        """Wait until the dollars left cover this call beside those in flight, or none is.

        A budget in calls needs no such wait, since a call is counted as it starts.
        """
        while self.counts_dollars and self._in_flight and not self._has_room(price()):
            self._landed.clear()
            await self._landed.wait()
        self._in_flight[price] += 1
        try:
            yield
        finally:
            self._in_flight -= Counter([price])
            self._landed.set()

    def _has_room(self, each: float | None) -> bool:
        assert self.budget
        flying = [(price(), count) for price, count in self._in_flight.items()]
        if each is None and any(other is None for other, _ in flying):
            return False  # one price is learnt at a time
        flying.append((each, 1))
        dearest = max(other or 0 for other, _ in flying)  # stands for a price that is not known
        reserved = sum((dearest if other is None else other) * count for other, count in flying)
        needed = self.cost + reserved
        return not self.exhausted and needed <= self.budget.amount * (1 + _ROUNDING)

    @property
    def exhausted(self) -> bool:
        if self.budget is None:
            return False
        if self.budget.unit == "calls":
            return self.calls + 1 > self.budget.amount
        return self.unpriced or self.cost >= self.budget.amount

    @property
    def counts_dollars(self) -> bool:
        return self.budget is not None and self.budget.unit == "dollars"

    def affords(self, each: float | None) -> int:
        """How many more calls of `each` dollars fit. At an unknown price, one, to learn it."""
        if self.exhausted:
            return 0
        if self.budget is None or (self.counts_dollars and each == 0):
            return sys.maxsize
        if not self.counts_dollars:
            return int(self.budget.amount - self.calls)
        return 1 if each is None else int((self.budget.amount - self.cost) / each + _ROUNDING)

    @property
    def explanation(self) -> str:
        if self.unpriced and self.counts_dollars:
            return (
                f"This model's price is not known, so the budget of {self.budget} cannot be kept."
                " Give it in calls, as in 'budget: 500 calls'."
            )
        return f"The budget of {self.budget} is spent. Run again to go on from here."
