"""Counts what is spent, against a budget."""

from dataclasses import dataclass

from poncif.project.project import Budget


@dataclass(slots=True)
class Meter:
    """Several runs may share one, as the improve loop's do."""

    budget: Budget | None = None
    calls: int = 0
    """Attempts started, retries included."""
    cost: float = 0.0
    unpriced: bool = False
    """A paid call came back with no cost, so a budget in dollars cannot be kept."""

    @property
    def exhausted(self) -> bool:
        if self.budget is None:
            return False
        if self.budget.unit == "calls":
            return self.calls >= self.budget.amount
        return self.unpriced or self.cost >= self.budget.amount

    @property
    def explanation(self) -> str:
        if self.unpriced and self.budget and self.budget.unit == "dollars":
            return (
                f"This model's price is not known, so the budget of {self.budget} cannot be kept."
                " Give it in calls, as in 'budget: 500 calls'."
            )
        return f"The budget of {self.budget} is spent. Run again to go on from here."
