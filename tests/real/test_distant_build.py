"""From a build that is 30 commits from the range, with a popular header changed in between."""
from bed.stories import FAULTS, LIT_TOOLS, SPLIT_TOOLS, SPLITTER, TEST_FOLDERS, plant_faults
from real import onbed

POPULAR = "llvm/include/llvm/IR/Function.h"
FAULT = FAULTS["splitting"]


class DistantBuild(onbed.BedStory):
    tests = TEST_FOLDERS

    def toggle_header(self):
        """The bed serves an object only with its own header, so the user's commits have that."""
        text, macro = self.history.read(POPULAR), "#define RESERVED\n"
        self.history.write(POPULAR, text.replace(macro, "") if macro in text else text + macro)
        self.history.commit("Reserve a macro, or give it up")

    def find_from(self, built, log, bad, guilty, proof):
        self.history.git("checkout", "--quiet", built)
        self.bot.log([*SPLIT_TOOLS, *LIT_TOOLS])
        runs = self.folder / "compiler-runs"
        runs.write_text("")
        self.environment["BED_LOG"] = str(runs)
        verdict = self.bisect(log, "--bad", bad, "--build-dir", self.bot.build)
        self.assert_found(verdict, guilty, proof=proof)
        self.assertEqual([hunk["path"] for hunk in verdict["hunks"]], [SPLITTER])
        compiled = runs.read_text().splitlines()
        print(f"{proof}: {verdict['builds']} builds, {len(compiled)} compiler runs")
        self.assertLessEqual(len(compiled), 10, compiled)

    def test_before_the_range_and_after_the_bad_end(self):
        history = self.history
        # The log comes from a tree without the macro, which spares the bot a whole build.
        FAULT.plant(history)
        log = self.folder / "failure.log"
        log.write_text(self.bot.log(SPLIT_TOOLS, FAULT.test))
        history.start_again()
        history.add_harmless(15)
        self.toggle_header()
        self.good = history.add_harmless(14)[-1]
        guilty = plant_faults(history, ["splitting"])["splitting"]
        bad = history.head()
        history.add_harmless(15)
        self.toggle_header()
        after = history.add_harmless(14)[-1]
        self.find_from(history.first, log, bad, guilty, "transplant")
        self.find_from(after, log, bad, guilty, "revert")
