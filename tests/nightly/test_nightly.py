"""Three nights against a real master."""
import json

from ci.master import Master
from harness import ATTRIBUTOR_TEST, Story

BUILDERS = {"x86": {"targets": "X86", "assertions": False},
            "arm": {"targets": "ARM", "assertions": False},
            "amdgpu": {"targets": "AMDGPU", "assertions": False},
            "amdgpu-asserts": {"targets": "AMDGPU"},
            "small-disk": {"targets": "AMDGPU", "assertions": False}}
ADDED = "llvm/test/Other/attributes.ll"
REGRESSION, FLAKE = "LLVM :: Other/attributes.ll", "LLVM :: Other/flaky.ll"


class ThreeNights(Story):
    def build(self, **revisions):
        pages = []
        for name, revision in revisions.items():
            name = name.replace("_", "-")
            self.master.announce(name, revision)
            self.numbers[name] = self.numbers.get(name, 0) + 1
            pages.append((name, self.numbers[name]))
        return [self.master.build(*page) for page in pages]

    def night(self, *arguments, status=0):
        report = self.report("nightly", "--buildbot", self.master.url, "--out", self.folder / "out",
                             *arguments, status=status)
        self.assertEqual(report, json.loads((self.folder / "out/report.json").read_text()))
        self.assertEqual(report["sweep"]["left_out"], [])
        return report, {entry.get("test", entry["kind"]): entry for entry in report["failures"]}

    def test_a_regression_is_new_then_ongoing_then_disabled(self):
        count = self.folder / "count"
        self.history.write("llvm/test/Other/flaky.ll", (
            f"; REQUIRES: asserts\n; RUN: sh -c 'echo >> {count}; "
            f"test $(expr $(wc -l < {count}) %% 2) = 1'\n"))
        start = self.history.commit("Add a test that fails every other time")
        self.master, self.numbers = Master(self, BUILDERS), {}
        self.build(**dict.fromkeys(BUILDERS, start))

        before = self.history.add_harmless(4)
        self.history.write(ADDED, self.history.read(ATTRIBUTOR_TEST))
        guilty = self.history.commit("[AMDGPU] Run the attributor in the pipeline")
        after = self.history.add_harmless(4)
        (self.folder / "full-small-disk").touch()
        self.build(arm=before[1], x86=after[1])
        red = self.build(arm=after[3], amdgpu=after[3], amdgpu_asserts=after[3],
                         small_disk=after[3])[0]

        report, problems = self.night("--fail-on", "new", status=1)
        self.assertEqual([(name, entry["history"]["state"], entry["new"])
                          for name, entry in problems.items()],
                         [(REGRESSION, "new", True), (FLAKE, "flaky", True),
                          ("infra", "infrastructure", True)])
        self.assertEqual(len(report["failures"]), 3)
        known = problems[REGRESSION]["history"]
        self.assertCountEqual([bot["builder"] for bot in known["bots"]], ["x86", "arm"])
        self.assertEqual((known["good"], known["bad"], known["shared"]),
                         (before[1], after[1], ["no AMDGPU target"]))
        self.assert_found(problems[REGRESSION]["verdict"], guilty, cause="missing-requires")
        self.assertEqual(problems[FLAKE]["verdict"]["commits"], [])
        self.assertAlmostEqual(problems[FLAKE]["history"]["failure_rate"], 0.5, delta=0.1)
        self.assertNotIn("verdict", problems["infra"])
        self.assertIn("already fails on main, on 2 bots", self.culprit("triage", red).stdout)

        later = self.history.add_harmless(1)[0]
        self.build(x86=later, amdgpu_asserts=later)
        report, second = self.night("--fail-on", "new")
        self.assertEqual((second[REGRESSION]["history"]["state"], second[REGRESSION]["new"],
                          report["sweep"]["builds_read"]), ("ongoing", False, 2))
        self.assertEqual(second[REGRESSION]["verdict"]["probes"],
                         problems[REGRESSION]["verdict"]["probes"])

        self.history.write(ADDED, "; REQUIRES: amdgpu-registered-target\n"
                           + self.history.read(ADDED))
        fix = self.history.commit("Require the target")
        (self.folder / "full-small-disk").unlink()
        self.build(x86=fix, arm=fix, small_disk=fix)
        report, third = self.night("--fail-on", "open")
        self.assertLessEqual(set(third), {FLAKE, REGRESSION})
        self.assertIn("infra", [entry["kind"] for entry in report["fixed"]])
        known = third[REGRESSION]["history"]
        self.assertEqual((known["state"], {bot["disabled_at"] for bot in known["bots"]}),
                         ("disabled", {fix}))
        self.assertEqual(self.night()[0]["fixed"], [])
        self.assertIn(f"Culprit: {guilty[:12]}", self.culprit("history", ADDED).stdout)
