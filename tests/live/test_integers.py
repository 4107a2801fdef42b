"""The page's wider integers change no other NumPy. See also test_live_chapters.py."""

import numpy as np
import pytest

from book.tools.live.bundle import widen
from book.tools.live.inpage import integers


def test_a_64_bit_numpy_is_left_alone():
    before = np.where, np.ndarray.argsort
    integers.install()
    assert (np.where, np.ndarray.argsort) == before


def test_another_build_of_numpy_is_never_changed():
    with pytest.raises(ValueError, match="another build of NumPy"):
        widen.widen(b"\0asm")
