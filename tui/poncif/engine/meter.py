"""Counts what is spent, against a budget."""

import sys
from dataclasses import dataclass

from poncif.project.project import Budget

_ROUNDING = 1e-9


@dataclass(slots=True)
class Meter:
    """Several runs may share one, as the improve loop's do."""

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
