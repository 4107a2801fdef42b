"""Just enough WebDriver BiDi to use a page in an installed Firefox.

Playwright can drive only its own patched build, which is not the one that readers have.
"""

import json
import re
import shutil
import subprocess
from contextlib import closing, contextmanager

import websocket

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "network.dns.disabled": True,  # so it reaches no other host
    "network.proxy.type": 0,
    # The rest spare it work that pays only in a long visit.
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "javascript.options.wasm_optimizingjit": False,
    "layout.frame_rate": 10,
}
WAIT = """new Promise((resolve) => (function look() {
    const texts = [...document.querySelectorAll(%s)].map((node) => node.textContent);
    const text = texts.find((text) => text.includes(%s));
    text === undefined ? setTimeout(look, 50) : resolve(text);
})())"""


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while "id" not in (reply := json.loads(self.socket.recv())):
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.send(
            "browsingContext.navigate", context=self.context, url=url, wait="complete"
        )

    def evaluate(self, expression):
        target = {"context": self.context}
        reply = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def text_of(self, selector, containing=""):
        """Wait for such an element, and return all its text."""
        return self.evaluate(WAIT % (json.dumps(selector), json.dumps(containing)))

    def click(self, selector):
        self.text_of(selector)
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    def type(self, text):
        keys = [{"type": t, "value": key} for key in text for t in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": keys}
        self.send("input.performActions", context=self.context, actions=[keyboard])


@contextmanager
def tab(profile):
    lines = [f'user_pref("{k}", {json.dumps(v)});' for k, v in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, *options, profile], text=True, **pipes) as process:
        try:
            lines = (re.search(r"ws://\S+", line) for line in process.stderr)
            address = next(filter(None, lines))[0] + "/session"
            settings = {"suppress_origin": True, "http_no_proxy": ["*"]}
            with closing(
                websocket.create_connection(address, 240, **settings)
            ) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
