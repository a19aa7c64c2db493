"""What nightly bisects, checks again, and posts."""
from ci.fakemaster import FakeMaster, lit_failure
from ci.standin import Reply, StandIn
from example.stories import SPLITTER, break_splitting
from harness import Story


class BisectingAndPosting(Story):
    def setUp(self):
        super().setUp()
        self.master, self.api = FakeMaster(self), StandIn(self)
        self.history.add_harmless(3)
        self.guilty = break_splitting(self.history)
        self.bad = self.history.add_harmless(3)[-1]
        self.log = self.failure_log().read_text()
        self.master.add_build("bot", self.good)
        self.master.add_build("bot", self.bad, self.log)
        self.nightly = ["nightly", "--buildbot", self.master.url, "--github-repo", "o/r"]
        self.environment.update(GITHUB_API_URL=self.api.url, GITHUB_TOKEN="token-for-the-stand-in")

    def test_an_unfinished_bisection_resumes_and_a_failed_one_stops_nothing(self):
        self.master.add_build("elsewhere", "a" * 40, lit_failure("z.ll"))
        slow = ["--setup", f"[ -e {self.folder}/fast ] || sleep 600"]
        report = self.report(*self.nightly, *slow, "--bisect-budget", "0.05")
        self.assertEqual(["budget" in reason for reason in report["sweep"]["left_out"]], [True] * 2)
        (self.folder / "fast").touch()
        report = self.report(*self.nightly, *slow)
        self.assert_found(report["failures"][0]["verdict"], self.guilty)
        self.assertIn("git fetch", report["sweep"]["left_out"][0])

    def test_one_comment_is_written_and_edited_and_never_on_a_reverts_evidence(self):
        self.assert_found(self.report(*self.nightly)["failures"][0]["verdict"], self.guilty,
                          proof="revert")
        self.assertEqual(self.api.requests, [])

        def left_out(*arguments):
            return " ".join(self.report(*self.nightly, "--post", *arguments)["sweep"]["left_out"])
        pull, comments = "/repos/o/r/pulls/1005", "/repos/o/r/issues/1005/comments"
        imitation = {"id": 1, "user": {"login": "someone"}, "body": "<!-- culprit -->\nMine"}
        self.api.routes.update({
            "/user": Reply({"login": "triage-bot"}), comments: Reply([imitation]),
            pull: Reply({"merged": True, "merge_commit_sha": self.good}),
            f"POST {comments}": Reply({"html_url": f"{self.api.url}/c/2"}, 201),
            "PATCH /repos/o/r/issues/comments/2": Reply({})})
        self.assertEqual((left_out("--bisect-budget", "0"), self.api.requests), ("", []))
        self.assertIn("--max-comments", left_out("--max-comments", "0"))
        self.assertIn("check --github-repo", left_out())
        self.assertEqual(self.api.writes, [])

        self.api.routes[pull].body["merge_commit_sha"] = self.guilty
        self.assertEqual(left_out(), "")
        self.master.add_build("bot", self.history.add_harmless(1)[0], self.log)
        self.assertEqual(left_out(), "")
        [(method, _, written)] = self.api.writes
        self.assertEqual(method, "POST")
        self.assertIn("**Proof:** `boundary`", written["body"])

        self.api.routes[comments].body.append({"id": 2, "user": {"login": "triage-bot"}, **written})
        self.master.add_build("bot", self.history.revert(self.guilty))
        self.assertEqual(left_out(), "")
        self.assertEqual([method for method, _, _ in self.api.writes], ["POST", "PATCH"])
        self.assertIn("Fixed in", self.api.writes[1][2]["body"])

    def verdict(self):
        return self.report(*self.nightly)["failures"][0]["verdict"]

    def test_a_verdict_is_checked_on_a_new_bot_and_dropped_when_the_failure_comes_back(self):
        self.assert_found(self.verdict(), self.guilty)
        self.master.add_build("other", self.history.revert(self.guilty))
        self.history.replace(SPLITTER, "unsigned Cheapest = 0", "unsigned Cheapest = 1")
        again = self.history.commit("[AMDGPU] Start with the second part")
        self.master.add_build("other", again, self.log)
        self.assert_found(self.verdict(), self.guilty, also=[again])

        self.master.add_build("bot", self.history.revert(again))
        self.master.add_build("other", self.history.head())
        self.master.add_build("third", self.history.head())
        last = break_splitting(self.history)
        self.master.add_build("third", last, self.log)
        self.assert_found(self.verdict(), last)

    def test_a_failure_that_did_not_reproduce_is_tried_again_when_another_bot_has_it(self):
        self.master.builds["bot"][1]["properties"]["revision"][0] = self.history.git(
            "rev-parse", f"{self.guilty}~2")
        first = self.verdict()
        self.assertEqual(first["status"], "not-reproduced")
        self.assertEqual(self.verdict(), first)
        self.master.add_build("bot", self.history.git("rev-parse", f"{self.guilty}~"))
        self.master.add_build("other", self.good)
        self.master.add_build("other", self.bad, self.log)
        self.assert_found(self.verdict(), self.guilty)
