"""Start nbval's kernels as forks of a process that has imported the large libraries.

Each notebook still has a new kernel, in which no cell and no code of ours has run.
"""

import gc
import multiprocessing
import os
from multiprocessing.context import ForkServerProcess
from threading import Thread

from jupyter_client.manager import KernelManager
from jupyter_client.provisioning import LocalProvisioner

LIBRARIES = [
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "IPython.core.debugger",
    "ipywidgets",
    "matplotlib.backends.backend_agg",
    "matplotlib.pyplot",
    "sklearn.datasets",
    "sklearn.linear_model",
]


def serve(connection_file, folder):
    import matplotlib
    from ipykernel.kernelapp import IPKernelApp

    import radlib.explore

    gc.freeze()  # or each full collection would go through the libraries' objects
    os.chdir(folder)
    Thread(target=end_with_pytest, daemon=True).start()
    # A kernel chooses this by a variable, which matplotlib has already read.
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    # A figure's code runs, but nbval compares no pixels. The build draws them all.
    radlib.explore.as_webp = lambda figure: ("", 0, 0)
    IPKernelApp.launch_instance(
        ["-f", connection_file, "--HistoryManager.enabled=False"]
    )


def end_with_pytest():
    multiprocessing.parent_process().join()
    os._exit(1)


class Fork(ForkServerProcess):
    """It has the parts of Popen that Jupyter uses."""

    stdin = stdout = stderr = None

    def poll(self):
        return self.exitcode

    def wait(self):
        self.join()
        return self.exitcode

    def send_signal(self, number):
        if self.is_alive():
            os.kill(self.pid, number)


class ForkingProvisioner(LocalProvisioner):
    async def launch_kernel(self, cmd, cwd, **_):
        multiprocessing.set_forkserver_preload(LIBRARIES)
        self.process = Fork(target=serve, args=(self.parent.connection_file, cwd))
        self.process.start()
        return self.connection_info


class ForkingManager(KernelManager):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.provisioner = ForkingProvisioner(parent=self, kernel_spec=self.kernel_spec)
