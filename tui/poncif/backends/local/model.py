"""Which model is embedded, and where it is kept."""

import os
from pathlib import Path

REPOSITORY = "ibm-granite/granite-4.0-350m"
REVISION = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"
NAME = REPOSITORY.partition("/")[2]


def model_folder() -> Path:
    """It exists only once the model is whole."""
    import platformdirs

    cache = os.environ.get("PONCIF_CACHE_DIR") or platformdirs.user_cache_dir("poncif")
    return Path(cache).expanduser().absolute() / "models" / f"{NAME}-{REVISION[:8]}-int8"
