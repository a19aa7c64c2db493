"""A report that only MemorySanitizer can give is not looked for in a build without it."""
from example.stories import SPLIT_TEST
from harness import CASES, Story


class MemorySanitizer(Story):
    def test_nothing_is_built_or_offered_that_cannot_show_the_report(self):
        self.history.add_harmless(2)
        log = self.folder / "failure.log"
        log.write_text((CASES / "sanitizer-msan-annotated-twice.log").read_text().replace(
            "CodeGen/AArch64/PBQP.ll", SPLIT_TEST.removeprefix("llvm/test/")))
        self.assertNotIn("reproduce", self.report("triage", log)["failures"][0])
        verdict = self.bisect(log, "--bad", "HEAD", status=1)
        self.assertEqual((verdict["status"], verdict["builds"]), ("not-reproduced", 0))
        self.assertIn("MemorySanitizer", verdict["notes"][0])
        self.assert_refused(["probe", log], "MemorySanitizer", "--build-dir", status=128)
        plan = self.report("bisect", log, "--good", self.good, "--bad", "HEAD", "--dry-run",
                           "--cmake-arg=-DLLVM_USE_SANITIZER=Memory")["failures"][0]["plan"]
        self.assertIn("-DLLVM_USE_SANITIZER=Memory", plan[0])
