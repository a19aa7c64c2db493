"""What proves who the user is goes to its server, and nowhere else."""
import base64

from ci.fakemaster import FakeMaster, lit_failure
from ci.standin import Reply, StandIn
from example.stories import SPLIT_TEST
from harness import Story

SECRETS = "alice|hunter2"


def with_login(url, password="hunter2"):
    return url.replace("//", f"//alice:{password}@")


class Credentials(Story):
    def test_a_night_publishes_and_stores_none(self):
        master, out = FakeMaster(self), self.folder / "out"
        master.add_build("bot", self.good, lit_failure("a.ll"))
        master.add_build("broken", self.good)
        master.routes["/api/v2/builders/2/builds"] = Reply({"error": "no"}, 403)
        for password, state in (("hunter2", "new"), ("hunter22", "ongoing")):
            url = with_login(master.url, password)
            said = self.culprit("nightly", "--buildbot", f"{url}/?token=hunter2", "--out", out,
                                "--logs", f"{url}/log?key=hunter2", "--bisect-budget", "0")
            self.assertIn(f"1 {state}", said.stdout)
            self.assertIn(f"{master.url}/#/builders/1/builds/1", said.stdout)
            self.assertNotRegex(said.stdout + said.stderr, SECRETS)
        self.assertEqual(master.requests[0][1]["Authorization"],
                         "Basic " + base64.b64encode(b"alice:hunter2").decode())
        for file in (*out.iterdir(), *self.folder.glob("*/culprit/history.db*")):
            self.assertNotRegex(file.read_text("latin-1"), SECRETS, file)

    def test_no_message_shows_any(self):
        server = StandIn(self)
        server.routes["/notes"] = Reply("Hello")
        url = with_login(server.url)
        for arguments in (["triage", f"{url}/notes?token=hunter2"], ["triage", f"{url}/gone"],
                          ["triage", f"{url}/#/builders/1/builds/2"],
                          ["triage", f"{url}/o/r/pull/1"],
                          ["triage", with_login(server.url, "hunter2/x") + "/notes"],
                          ["nightly", "--buildbot", url],
                          ["bisect", "--test", SPLIT_TEST, "--remote", url]):
            with self.subTest(arguments):
                self.history.add_harmless(1)
                said = self.culprit(*arguments, status=2).stderr
                self.assertIn(server.url, said)
                self.assertNotRegex(said, SECRETS)

    def test_the_token_for_a_master_is_in_no_url(self):
        master = StandIn(self)
        master.routes["POST /auth/login"] = Reply("", 302, {"Set-Cookie": "session=1; Path=/"})
        self.environment["CULPRIT_BUILDBOT_TOKEN"] = "hunter2&"
        self.history.add_harmless(1)
        bisect = ["bisect", "--test", SPLIT_TEST, "--remote", master.url]
        said = self.culprit(*bisect, status=2).stderr
        self.assertNotIn("hunter2", " ".join(path for path, _ in master.requests))
        self.assertIn("has no builder", said)
        self.assertEqual(master.writes, [("POST", "/auth/login", "token=hunter2%26")])
        self.assertEqual([(path, headers["Cookie"]) for path, headers in master.requests],
                         [("/api/v2/builders/culprit-probe", "session=1")])
        master.routes.clear()
        self.assert_refused(bisect, "refuses CULPRIT_BUILDBOT_TOKEN", "CULPRIT_BUILDBOT_USER")
