"""Reports may be written from Jupyter, where an event loop is always running."""

import asyncio

from coursework.reports import prose


def test_mathematics_is_typeset_inside_an_event_loop():
    async def typeset():
        prose._mathjax.cache_clear()
        return prose.render("Inside a loop, $x^2$.")

    assert "<svg" in asyncio.run(typeset())
