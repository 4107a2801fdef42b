"""What matplotlib asks about the computer. It imports this before its settings."""

import os
from pathlib import Path

# bundle/pack.py puts the list of fonts here, so that no browser has to make it.
os.environ["MPLCONFIGDIR"] = str(Path(__file__).with_name("settings"))


def display_is_valid() -> bool:
    return False
