"""`local`: a small model on the CPU. Its libraries load only in child processes."""

from poncif.backends.local.backend import LocalBackend

__all__ = ["LocalBackend"]
