import pytest

from poncif.engine import caller


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(caller, "FIRST_BACKOFF", 0.001)
    monkeypatch.setattr(caller, "BUSY_PAUSE", 0.001)
