"""A real Buildbot master and its workers on loopback."""
import json
import os
import shutil
import socket
import subprocess
import time
import urllib.parse
import urllib.request
from pathlib import Path

from harness import PROJECT

# Debian has no web pages for Buildbot, and a master without any refuses to serve its API.
EMPTY_PAGES = """
import os, types
from twisted.web.resource import Resource
base = types.SimpleNamespace(description="", version="1", ui=True, resource=Resource(),
                             static_dir=os.path.dirname(__file__))
"""


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class Master:
    """`settings` go to master.cfg."""

    def __init__(self, story, builders, workers=1, **settings):
        self.story = story
        self.processes = []
        self.open = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        folder = story.folder / "buildbot"
        plugin = folder / "emptypages-1.dist-info"
        plugin.mkdir(parents=True)
        (plugin / "METADATA").write_text("Metadata-Version: 2.1\nName: emptypages\nVersion: 1\n")
        (plugin / "entry_points.txt").write_text("[buildbot.www]\nbase = emptypages:base\n")
        (folder / "emptypages.py").write_text(EMPTY_PAGES)
        web, port = free_port(), free_port()
        names = [f"worker-{number}" for number in range(workers)]
        self.url = f"http://127.0.0.1:{web}/"
        self.environment = {
            "PATH": "/usr/bin:/bin", "HOME": str(folder), "LANG": "C.UTF-8",
            "PYTHONPATH": str(folder), "CCACHE_DIR": os.environ["CCACHE_DIR"],
            "PYTHONPYCACHEPREFIX": os.environ["PYTHONPYCACHEPREFIX"],
            "CCACHE_BASEDIR": str(folder), "CCACHE_NOHASHDIR": "1",
            "SETTINGS": json.dumps({"web": web, "port": port, "workers": names,
                                    "repository": str(story.history.root), "builders": builders,
                                    **settings})}
        story.addCleanup(self.stop)
        self.create("buildbot", "create-master", folder / "master")
        shutil.copy(Path(__file__).parent / "master.cfg", folder / "master")
        shutil.copy(PROJECT / "scripts/buildbot/culprit_builder.py", folder / "master")
        self.start("buildbot", folder / "master")
        for name in names:
            self.create("buildbot-worker", "create-worker", folder / name, f"127.0.0.1:{port}",
                        name, "password")
        self.wait_for(lambda: self.get("workers")["workers"][workers - 1])
        self.workers = [self.start("buildbot-worker", folder / name) for name in names]
        self.wait_for(lambda: all(one["connected_to"] for one in self.get("workers")["workers"]))

    def create(self, program, command, *arguments):
        subprocess.run([f"/usr/bin/{program}", command, "--quiet", *arguments],
                       env=self.environment, check=True, capture_output=True)

    def start(self, program, folder):
        self.processes.append(subprocess.Popen(
            [f"/usr/bin/{program}", "start", "--nodaemon", folder], env=self.environment,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def stop(self):
        while self.processes:
            process = self.processes.pop()
            process.kill()
            process.wait()

    def get(self, path):
        with self.open(f"{self.url}api/v2/{path}", timeout=30) as reply:
            return json.load(reply)

    def wait_for(self, condition):
        for _ in range(1500):
            try:
                if result := condition():
                    return result
            except (OSError, LookupError):
                pass
            time.sleep(0.2)
        log = self.story.folder / "buildbot/master/twistd.log"
        raise TimeoutError(log.read_text()[-3000:])

    def announce(self, builder, *commits):
        for commit in commits:
            change = {"revision": commit, "branch": "main", "project": builder, "author": "a",
                      "comments": "A change", "repository": str(self.story.history.root)}
            form = urllib.parse.urlencode(change).encode()
            self.open(f"{self.url}change_hook/base", form).close()

    def build(self, builder, number, finished=True):
        """Waits for the build, and returns its page."""
        def ready():
            build = self.get(f"builders/{builder}/builds/{number}")["builds"][0]
            return (build["complete"] or not finished) and build
        return f"{self.url}#/builders/{self.wait_for(ready)['builderid']}/builds/{number}"
