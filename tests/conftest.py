import asyncio

import pytest
from hypothesis import settings

settings.register_profile("book", derandomize=True, deadline=None, database=None)
settings.load_profile("book")


@pytest.fixture
def event_loops(monkeypatch):
    """Every event loop that is made during a test."""
    made, make = [], asyncio.new_event_loop

    def record():
        made.append(loop := make())
        return loop

    monkeypatch.setattr(asyncio, "new_event_loop", record)
    return made
