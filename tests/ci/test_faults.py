"""A Buildbot stand-in that misbehaves, or that has a past which takes long to make for real."""
import ssl
import subprocess

from ci.standin import Reply, StandIn
from harness import CASES, Story

API = "/base/path/api/v2/"


class Faults(Story):
    def setUp(self):
        super().setUp()
        self.server = StandIn(self)
        self.builds = []
        self.route("builders/1", {"builders": [{"builderid": 1, "name": "bot", "masterids": [1]}]})

    def route(self, path, body):
        self.server.routes[API + path] = Reply(body)

    def add_build(self, result, revision="", case=None, log_type="s", **properties):
        number = len(self.builds) + 1
        self.route("builders/1/builds", {"builds": self.builds[::-1]})
        properties["revision"] = revision
        self.builds.append({"builderid": 1, "number": number, "results": result, "properties": {
            name: [value, "source"] for name, value in properties.items()}})
        lines = (CASES / f"{case}.log").read_text().splitlines() if case else []
        path = f"builders/1/builds/{number}"
        self.route(path, {"builds": self.builds[-1:]})
        self.route(f"{path}/steps", {"steps": [{"number": 1, "name": "check", "results": result}]})
        self.route(f"{path}/steps/1/logs", {"logs": [
            {"logid": number, "name": "stdio", "type": log_type, "num_lines": len(lines)}]})
        self.route(f"logs/{number}/contents",
                   {"logchunks": [{"content": "".join(f"o{line}\n" for line in lines)}]})
        return f"{self.server.url}/base/path/#/builders/1/builds/{number}"

    def test_no_fault_leaves_a_bad_cache_entry(self):
        url = self.add_build(2, self.good, "mixed-every-status-lit22-int")
        for path in ("builders/1/builds/1/steps", "logs/1/contents"):
            good = self.server.routes[API + path]
            for bad, words in ((Reply(fault="drop"), "cannot fetch"),
                               (Reply(good.body, fault="cut"), "cannot fetch"),
                               (Reply(good.body, fault="cut-unmarked"), "invalid JSON"),
                               (Reply("<html>Bad Gateway</html>", 502), "HTTP 502"),
                               (Reply("<html>Please log in</html>"), "web page")):
                self.server.routes[API + path] = bad
                self.assert_refused(["triage", url], words)
            self.server.routes[API + path] = [Reply(fault="drop"), Reply("", 503), good]
        self.assertEqual(len(self.report("triage", url)["failures"]), 7)
        self.assertEqual(list(self.work.rglob("*.tmp")), [])
        self.server.requests.clear()
        self.assertEqual(len(self.report("triage", url)["failures"]), 7)
        self.assertEqual([path for path, _ in self.server.requests if "logs" in path], [])

    def test_a_purged_log_and_a_lost_worker(self):
        self.assert_refused(["triage", self.add_build(2, self.good, log_type="d")], "purged")
        failure = self.report("triage", self.add_build(5, self.good))["failures"][0]
        self.assertEqual((failure["kind"], failure["message"][:13]), ("infra", "a lost worker"))

    def test_the_range_starts_where_this_failure_did(self):
        commits = self.history.add_harmless(6)
        self.add_build(0, self.good)
        self.add_build(2, commits[0], "fc-count-lit22-bash")
        self.add_build(2, commits[1], "build-gcc-werror-ninja")
        self.add_build(2, commits[2], "crash-darwin-assertion")
        self.add_build(5, commits[3])
        self.add_build(0, commits[5])  # forced, on a later commit
        origin = self.report("triage",
                             self.add_build(2, commits[4], "crash-darwin-assertion"))["origin"]
        self.assertEqual((origin["good"], origin["first_bad"], origin["bad"]),
                         (commits[0], commits[2], commits[4]))

    def test_a_revision_of_another_repository_is_not_taken(self):
        report = self.report("triage", self.add_build(2, "", "link-lld-elf", got_revision="a" * 40))
        self.assertNotIn("bad", report["origin"])
        self.assertIn("pass --bad", " ".join(report["notices"]))

    def test_reading_a_file_makes_no_request(self):
        text = (CASES / "compile-gcc7-email.log").read_text()
        self.report("triage", "-", stdin=text.replace("https://lab.llvm.org", self.server.url))
        self.assertEqual(self.server.requests, [])

    def test_only_http_is_spoken_and_a_size_is_capped(self):
        local = (CASES / "link-lld-elf.log").resolve().as_uri()
        self.assert_refused(["triage", local], "not an http or https URL")
        self.server.routes["/away"] = Reply(status=302, headers={"Location": local})
        self.assert_refused(["triage", self.server.url + "/away"], "not an http or https URL")
        self.server.routes["/huge"] = Reply(headers={"Content-Length": str(10**10)},
                                            fault="cut-unmarked")
        self.assert_refused(["triage", self.server.url + "/huge"], "larger than")

    def test_a_proxy_is_used(self):
        proxy = StandIn(self)
        proxy.routes[self.server.url + "/log"] = Reply((CASES / "link-lld-elf.log").read_text())
        self.environment["http_proxy"] = proxy.url
        self.assertEqual(len(self.report("triage", self.server.url + "/log")["failures"]), 1)
        self.assertEqual(self.server.requests, [])

    def test_tls_is_verified(self):
        key, certificate = self.folder / "key.pem", self.folder / "certificate.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key,
                        "-out", certificate, "-subj", "/CN=test",
                        "-addext", "subjectAltName=IP:127.0.0.1"], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        server = StandIn(self, context)
        server.routes["/log"] = Reply((CASES / "link-lld-elf.log").read_text())
        self.assert_refused(["triage", server.url + "/log"], "cannot be verified")
        self.environment["SSL_CERT_FILE"] = str(certificate)
        self.assertEqual(len(self.report("triage", server.url + "/log")["failures"]), 1)
