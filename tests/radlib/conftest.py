import pytest

import radlib as rl


@pytest.fixture
def read(tmp_path):
    """Save the text or bytes as a file, and read that as a table."""

    def read(content, label="outcome", **options):
        path = tmp_path / "my table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return rl.read_table(path, label, **options)

    return read
