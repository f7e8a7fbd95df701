"""Tune prompts by measurement. docs/api.md describes the functions below."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from poncif.analysis.cliches import find_cliches
    from poncif.api import Prompt, PromptReport, load
    from poncif.errors import PoncifError
    from poncif.rendering import render

__version__ = "0.1.0"
__all__ = ["PoncifError", "Prompt", "PromptReport", "find_cliches", "load", "render"]

_HOMES = {"PoncifError": "errors", "find_cliches": "analysis.cliches", "render": "rendering"}


def __getattr__(name: str) -> Any:
    # Imported on first use, since the command line starts by importing this package.
    if name not in __all__:
        raise AttributeError(f"module 'poncif' has no attribute '{name}'")
    return getattr(importlib.import_module(f"poncif.{_HOMES.get(name, 'api')}"), name)
