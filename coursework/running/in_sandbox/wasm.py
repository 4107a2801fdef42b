"""Make the page's Python behave as a notebook expects, and start the notebook."""

import importlib
import os
import shutil
import site
import sys

from . import main

PLOTS = "/plots.zip"
IN_PLOTS = importlib.import_module("inpage.pictures").PACKAGES


class PlotsWhenAsked:
    """An import hook that unpacks matplotlib, which many notebooks never need."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name in IN_PLOTS and os.path.exists(PLOTS):
            shutil.unpack_archive(PLOTS, site.getsitepackages()[0])
            os.remove(PLOTS)
            importlib.invalidate_caches()


def _no_shell(command: str) -> int:
    raise OSError("the sandbox cannot start a process")


importlib.import_module("inpage.integers").install()
sys.meta_path.insert(0, PlotsWhenAsked())
vars(os)["system"] = _no_shell  # the real one would end the interpreter
os.chdir("/work")
main("notebook")
