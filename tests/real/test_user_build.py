"""From the user's own build of the bad end, on real source."""
import json
import shutil
import subprocess
import time

from bed.stories import FAULTS, LIT_TOOLS, SPLITTER, TEST_FOLDERS, plant_faults
from harness import CULPRIT, end_leftovers, snapshot
from real import onbed


class WarmStart(onbed.BedStory):
    tests = TEST_FOLDERS

    def plant(self, *names):
        self.history.start_again()
        self.guilty = plant_faults(self.history, names)
        self.bot.log(["opt", "llvm-split", "llvm-dis", *LIT_TOOLS])
        self.before = snapshot(self.history.root, self.bot.build)

    def setUp(self):
        shutil.rmtree(self.folder / "cache/culprit/workspaces-v1", ignore_errors=True)
        self.runs = self.folder / "compiler-runs"
        self.runs.write_text("")
        self.environment["BED_LOG"] = str(self.runs)

    def tearDown(self):
        self.assertEqual(snapshot(self.history.root, self.bot.build), self.before)

    def arguments(self, name):
        return ["--test", FAULTS[name].test, "--build-dir", str(self.bot.build)]

    def find(self, name):
        verdict = self.bisect(*self.arguments(name))
        self.assert_found(verdict, self.guilty[name], cause="regression")
        runs = self.runs.read_text().splitlines()
        print(f"{name}: {verdict['builds']} builds, {len(runs)} compiler runs")
        self.assertLessEqual(len(runs), 20, runs)
        # The control runs tools that were kept.
        self.assertEqual([side["build_seconds"] for side in verdict["control"]], [0, 0])
        return verdict

    def test_splitting(self):
        self.plant("splitting")
        self.find("splitting")
        said = self.culprit("map", *self.arguments("splitting")[1:], "--format=json").stdout
        first = json.loads(said)["tests"][0]["implementation"][0]
        self.assertEqual(first["path"], SPLITTER)
        self.assertIn("doPartitioning", first["functions"])
        self.assertNotIn("addAllIndirectCallDependencies", first["functions"])

    def test_the_attributor_and_then_a_failure_that_does_not_show(self):
        self.plant("attributor")
        self.find("attributor")
        verdict = self.bisect(*self.arguments("uniformity"), status=1)
        self.assertEqual(verdict["status"], "not-reproduced")

    def test_uniformity_after_a_run_that_was_killed(self):
        self.plant("uniformity")
        with subprocess.Popen([CULPRIT, "bisect", "--good", self.good,
                               *self.arguments("uniformity")], cwd=self.history.root,
                              env=self.environment, stderr=subprocess.DEVNULL) as process:
            while not list(self.folder.glob("cache/*/*/*/build-*/lib/libLLVMSupport.a")):
                self.assertIsNone(process.poll())
                time.sleep(0.1)
            process.kill()
        end_leftovers(self.folder)
        self.tearDown()
        self.find("uniformity")

    def test_decoys_in_the_likely_file_and_the_culprit_in_lib_ir(self):
        self.plant("IR")
        self.assertLessEqual(self.find("IR")["builds"], 2)
