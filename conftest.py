"""Settings shared by the tests, the docstrings' examples and nbval."""

import gc
import os
import sys

import pytest

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the test workers use the cores
# On Linux, the processes that start from here keep freed arrays' memory for the next.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 * 2**20))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(256 * 2**20))
gc.set_threshold(100_000)  # a worker holds every test, so each full collection is slow

collect_ignore = ["tests/browser/plots_in_page.py"]  # it runs only in the page

# Workers take whole files, in this order. With the quick files last, they end together.
SLOWEST_FIRST = [
    "tests/browser/test_live_chapters.py",
    "tests/browser/test_site.py",
    "tests/browser/",
    "tests/book/test_install.py",
    "tests/test_types.py",
    "tests/coursework/",
    "notebooks/",
]


def pytest_configure(config):
    # Windows cannot fork, and on macOS it is not safe.
    if config.option.nbval_current_env and sys.platform == "linux":
        import nbval.kernel

        from tests.forked_kernels import ForkingManager

        nbval.kernel.KernelManager = ForkingManager
        nbval.kernel.pformat = str  # it lays out every message, for a log that is off


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since a worker often waits for a sandbox or a kernel."""
    return (yield) + 1


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(p) for p in SLOWEST_FIRST])


def pytest_collection_finish():
    gc.freeze()  # the modules and tests stay, so no collection need go through them


def pytest_collectstart(collector):
    # nbval compares the plain text of outputs. A test compares the stored Markdown.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html", "text/markdown")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))


def _refuse_skip(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip: {report.longrepr}"
    return report
