"""Start a notebook's two processes as forks of one that has imported NumPy.

For a small notebook, that import is nearly all of the work. A fork is still a new
process, with the folder, the variables and the program that the grader gives it.
"""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from threading import Lock
from unittest.mock import patch

import psutil

LIBRARIES = ["numpy.random", "decimal", "fractions", "inspect", "traceback"]


class Fork(ExitStack):
    """It has the parts of Popen that the grader uses."""

    turn = Lock()

    def __init__(self, server, command, cwd, env, **_):
        super().__init__()
        (its_input, stdin), (stdout, its_output), (stderr, its_errors) = (
            os.pipe() for _ in range(3)
        )
        self.stdin = self.enter_context(os.fdopen(stdin, "wb"))
        self.stdout = self.enter_context(os.fdopen(stdout, "rb"))
        self.stderr = self.enter_context(os.fdopen(stderr, "rb"))
        ends = [its_input, its_output, its_errors]
        with self.turn:
            order = json.dumps([command, str(cwd), env]).encode()
            socket.send_fds(server, [order], ends)
            self.pid = int(server.recv(20))
        self.process = psutil.Process(self.pid)
        for end in ends:
            os.close(end)

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            self.process.kill()


@contextmanager
def forking():
    """Meanwhile, the grader forks whatever it starts with no sandbox."""
    from coursework.running.sandbox import SETTINGS  # the server needs none of ours

    ours, its = socket.socketpair(type=socket.SOCK_SEQPACKET)

    def start(command, **settings):
        if command[:2] == [sys.executable, "-c"]:
            return Fork(ours, command, **settings)
        return subprocess.Popen(command, **settings)

    with its:
        server = subprocess.Popen(
            [sys.executable, __file__], stdin=its, env=os.environ | SETTINGS
        )
    with server, ours, patch("coursework.running.processes.Popen", start):
        yield


def serve():
    """Fork at each order. In the fork alone, return the order and its pipes' ends."""
    for name in LIBRARIES:
        import_module(name)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so an ended fork leaves no zombie
    with socket.socket(fileno=os.dup(0)) as tests:
        while True:
            order, ends, _, _ = socket.recv_fds(tests, 2**16, 3)
            if not order:
                sys.exit()
            if not (pid := os.fork()):
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return *json.loads(order), ends
            tests.send(str(pid).encode())
            for end in ends:
                os.close(end)


def become(command, folder, variables, ends):
    """Do what ``python -c`` would."""
    for descriptor, end in enumerate(ends):
        os.dup2(end, descriptor)
        os.close(end)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    _, option, program, *arguments = command
    sys.argv = [option, *arguments]
    exec(program, {})


if __name__ == "__main__":
    become(*serve())
