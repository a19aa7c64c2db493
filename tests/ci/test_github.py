"""GitHub, as a stand-in written from its documented behaviour."""
import io
import time
import zipfile

from ci.standin import Reply, StandIn
from example.stories import break_splitting
from harness import CASES, CORE, Story

TOKEN = "token-for-the-stand-in"
RUN, JOB = 24326000001, 71020000002


def comment(author, body, updated="2026-04-13T06:00:00Z"):
    return {"user": {"login": author}, "body": body, "updated_at": updated}


class GitHub(Story):
    def setUp(self):
        super().setUp()
        self.api, self.storage = StandIn(self), StandIn(self)
        self.environment.update(GITHUB_API_URL=self.api.url, GITHUB_TOKEN=TOKEN)
        self.site = f"{self.api.url}/o/r"
        self.job_url = f"{self.site}/actions/runs/{RUN}/job/{JOB}"
        self.premerge_comment = (CASES / "premerge-build-failed-lld-link.log").read_text()
        run = {"id": RUN, "head_sha": "b" * 40, "status": "completed", "conclusion": "failure",
               "created_at": "2026-04-13T04:00:00Z"}
        job = {"id": JOB, "run_id": RUN, "name": "Build and Test Linux", "status": "completed",
               "conclusion": "failure"}
        self.route("pulls/7", Reply({"merged": False, "head": {"sha": "b" * 40}}))
        self.route("issues/7/comments", Reply([]))
        self.route("actions/workflows/premerge.yaml/runs", Reply({"workflow_runs": [
            {**run, "id": RUN + 1, "head_sha": "c" * 40}, run]}))
        self.route(f"actions/runs/{RUN}", Reply(run))
        self.route(f"actions/runs/{RUN}/jobs", Reply({"jobs": [job]}))
        self.route(f"actions/jobs/{JOB}", Reply(job))
        self.route(f"actions/runs/{RUN}/artifacts", Reply({"artifacts": []}))
        self.serve(f"actions/jobs/{JOB}/logs", (CASES / "actions-job-log.log").read_text())

    def route(self, path, reply):
        self.api.routes[f"/repos/o/r/{path}"] = reply

    def serve(self, path, content):
        self.storage.routes[f"/{path}"] = Reply(content)
        self.route(path, Reply(status=302, headers={
            "Location": f"{self.storage.url}/{path}?signature=hidden"}))

    def kinds(self, url):
        return [failure["kind"] for failure in self.report("triage", url)["failures"]]

    def test_each_url_leads_to_the_job_log_and_the_token_stays_at_the_api(self):
        for url in (self.job_url, f"{self.site}/actions/runs/{RUN}", f"{self.site}/pull/7/files"):
            report = self.report("triage", url)
            self.assertEqual(report["failures"][0]["kind"], "filecheck")
            self.assertIn("-DLLVM_ENABLE_PROJECTS=clang;lld",
                          report["origin"]["configuration"]["kept"])
        for _, headers in self.api.requests:
            self.assertEqual(headers["Authorization"], f"Bearer {TOKEN}")
            self.assertEqual(headers["X-GitHub-Api-Version"], "2022-11-28")
        self.assertEqual([headers["Authorization"] for _, headers in self.storage.requests], [None])
        for path in self.work.rglob("*"):
            self.assertFalse(path.is_file() and TOKEN.encode() in path.read_bytes())

    def test_comments_are_paged_and_only_the_bots_count(self):
        nowhere = StandIn(self)
        body = (CASES / "sanitizer-msan-annotated-twice.log").read_text()
        body = body.replace("https://lab.llvm.org", nowhere.url)
        self.route("pulls/7", Reply({"merged": True, "merge_commit_sha": self.good}))
        self.route("issues/7/comments", Reply([comment("someone", "Thanks")], headers={
            "Link": f'<{self.api.url}/repositories/1/comments?page=2>; rel="next"'}))
        self.api.routes["/repositories/1/comments?page=2"] = Reply([
            comment("llvm-ci", body), comment("someone", body.replace("PBQP", "other"))])
        report = self.report("triage", f"{self.site}/pull/7")
        self.assertEqual(report["failures"][0]["test"], "LLVM :: CodeGen/AArch64/PBQP.ll")
        self.assertEqual((report["origin"]["pull_request"], report["origin"]["bad"]),
                         (7, self.good))
        self.assertIn("Only the comment's excerpt", " ".join(report["notices"]))
        self.assertEqual([headers["Authorization"] for _, headers in nowhere.requests], [None])

        self.route("issues/comments/5000000000", Reply(comment("someone", body)))
        self.assertEqual(self.kinds(f"{self.site}/pull/7#issuecomment-5000000000"), ["sanitizer"])
        self.route("issues/7/comments",
                   Reply([], headers={"Link": f'<{self.storage.url}/next>; rel="next"'}))
        self.assert_refused(["triage", f"{self.site}/pull/7"], "another host")
        self.assertEqual(self.storage.requests, [])

    def test_rate_limits_are_waited_out_or_explained(self):
        path = f"actions/jobs/{JOB}"
        job = self.api.routes[f"/repos/o/r/{path}"]
        self.route(path, [Reply(status=429, headers={"Retry-After": "1"}), Reply(
            status=403, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}), job])
        self.assertEqual(self.kinds(self.job_url), ["filecheck"])
        self.route(path, Reply(status=403, headers={
            "x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 1800)}))
        self.assert_refused(["triage", self.job_url], "rate-limiting", "try again in")
        self.route(path, Reply({"message": "Must have admin rights to Repository."}, 403))
        self.assert_refused(["triage", self.job_url], "admin rights", "permission")

    def test_artifacts_stand_in_for_an_expired_log_until_they_expire(self):
        self.route(f"actions/jobs/{JOB}/logs", Reply(status=410))
        self.route(f"actions/runs/{RUN}/artifacts", Reply({"artifacts": [
            {"id": 5, "name": "Premerge Artifacts (Linux X64)", "expired": False}]}))
        self.route("actions/artifacts/5/zip", Reply(status=410))
        self.assert_refused(["triage", self.job_url], "artifact 'Premerge", "has expired")
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as artifact:
            artifact.write(CASES / "xunit-lit13-bash.log", "test-results.a.xml")
        self.serve("actions/artifacts/5/zip", packed.getvalue())
        self.assertEqual(self.kinds(self.job_url), ["exit-code", "filecheck"])

    def test_a_stale_comment_gives_way_to_the_run(self):
        fresh = comment("github-actions[bot]", self.premerge_comment)
        self.route("issues/7/comments", Reply([fresh]))
        self.assertEqual(self.kinds(f"{self.site}/pull/7"), ["filecheck", "link"])
        self.route("issues/7/comments", Reply([{**fresh, "updated_at": "2026-04-01T00:00:00Z"}]))
        report = self.report("triage", f"{self.site}/pull/7")
        self.assertEqual(len(report["failures"]), 1)
        self.assertIn("stale", " ".join(report["notices"]))

    def test_the_token_comes_from_gh_when_no_variable_has_it(self):
        del self.environment["GITHUB_TOKEN"]
        gh = self.folder / "gh"
        gh.write_text('#!/bin/sh\n[ "$*" = "auth token --hostname 127.0.0.1" ] && echo from-gh\n')
        gh.chmod(0o755)
        self.environment["PATH"] = f"{self.folder}:{self.environment['PATH']}"
        self.kinds(self.job_url)
        self.assertEqual(self.api.requests[0][1]["Authorization"], "Bearer from-gh")

    def premerge(self, base_is_broken):
        """Tests a merge as premerge does, and returns a clone that lacks the pull request."""
        self.history.git("checkout", "--quiet", "-b", "topic")
        self.history.add_constant(CORE)
        head = self.history.commit("Tidy up") if base_is_broken else break_splitting(self.history)
        self.history.git("checkout", "--quiet", "main")
        self.history.write("llvm/docs/Later.md", "Text")
        base = break_splitting(self.history) if base_is_broken else self.history.commit("Document")
        self.history.git("checkout", "--quiet", "--detach")
        self.history.git("merge", "--quiet", "--no-edit", "topic")
        self.serve(f"actions/jobs/{JOB}/logs",
                   f"HEAD is now at 1234567 Merge {head} into {base}\n"
                   + self.failure_log().read_text())
        self.history.git("checkout", "--quiet", "main")
        self.history.git("update-ref", "refs/pull/7/head", head)
        self.history.git("branch", "--quiet", "-D", "topic")
        self.history.git("clone", "--quiet", self.history.root.as_uri(), str(self.folder / "clone"))
        return head, ["bisect", f"{self.job_url}?pr=7", "--repo", self.folder / "clone"]

    def test_the_tested_merge_is_rebuilt_only_when_trusted(self):
        head, arguments = self.premerge(base_is_broken=False)
        self.assert_refused(arguments, "--trust-pr")
        seen = self.folder / "environment"
        verdict = self.report(*arguments, "--trust-pr",
                              "--setup", f"env > {seen}")["failures"][0]["verdict"]
        self.assert_found(verdict, head, proof="boundary")
        self.assertNotIn(TOKEN, seen.read_text())
        self.assertNotIn(head, self.history.git("-C", str(self.folder / "clone"), "cat-file",
                                                "--batch-all-objects", "--batch-check"))

    def test_a_base_that_fails_too_clears_the_pull_request(self):
        _, arguments = self.premerge(base_is_broken=True)
        verdict = self.report(*arguments, "--trust-pr")["failures"][0]["verdict"]
        self.assertEqual((verdict["status"], verdict["commits"]), ("already-failing", []))
