"""The stated limits on what is handed in and on what it may use."""

from dataclasses import dataclass

MB = 2**20
MAX_FILE_MB = 200  # a notebook with its saved output; also all that lies beside it
MAX_ZIP_MB = 2000  # unpacked
MAX_ZIP_FILES = 20_000
MAX_CELLS = 1000
CELL_TEXT = 20_000  # characters kept of what one cell prints
NOTEBOOK_OUTPUT = 5 * MB  # all that is kept of one notebook's output
WRITTEN_MB = 100  # one file that a notebook writes
MESSAGE_MB = 200  # the arguments or the result of one call, written as text


@dataclass(frozen=True)
class Limits:
    """The limits that an instructor can change from the command line."""

    cell_seconds: float = 30
    notebook_seconds: float = 300
    memory_mb: float = 2000

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 < value < float("inf"):
                option = name.replace("_", "-")
                raise ValueError(f"--{option} must be a positive number, not {value}")
