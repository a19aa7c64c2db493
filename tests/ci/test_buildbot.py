"""From the URL of a build on a real master to the guilty commit."""
from ci.master import Master
from example.stories import break_splitting
from harness import Story

BUILDERS = {"amdgpu": {"targets": "X86;AMDGPU"}, "arm-only": {"targets": "ARM"}}


class RealMaster(Story):
    def green_then_red(self, llvm_changes):
        master = Master(self, BUILDERS, llvm_changes=llvm_changes)
        repository = ("--repo", self.history.root)
        hold = self.folder / "hold"
        hold.touch()
        master.announce("amdgpu", self.good)
        green = master.build("amdgpu", 1, finished=False)
        self.assert_refused(["triage", green], "still running")
        # A clone can fail while commits are being written to its source.
        master.wait_for(lambda: master.get("builders/amdgpu/builds/1/steps/prepare")["steps"])

        # These wait while the first build runs, so they collapse. Nobody announces the culprit.
        announced = self.history.add_harmless(3)
        guilty = break_splitting(self.history)
        announced += self.history.add_harmless(3)
        master.announce("amdgpu", *announced)
        master.wait_for(lambda: len(master.get("buildrequests")["buildrequests"]) == 7)
        hold.unlink()
        red = master.build("amdgpu", 2)
        self.assertEqual(self.report("triage", green)["failures"], [])
        report = self.report("bisect", red, *repository, cwd="/")
        self.assert_found(report["failures"][0]["verdict"], guilty)
        self.assertEqual({name: report["origin"][name] for name in
                          ("builder", "worker", "step", "url", "good", "bad")},
                         {"builder": "amdgpu", "worker": "worker-0", "step": "ninja check 1",
                          "url": red, "good": self.good, "bad": announced[-1]})

        # The builder stays red, and only here do the two meanings of "changes" differ.
        master.announce("amdgpu", self.history.add_harmless(1)[0])
        still_red = master.build("amdgpu", 3)
        builder = still_red.split("/")[-3]
        changes = master.get(f"builders/{builder}/builds/3/changes")["changes"]
        self.assertEqual(len(changes), 1 if llvm_changes else 7)
        report = self.report("bisect", still_red + "/steps/4/logs/stdio")
        self.assertEqual((report["origin"]["good"], report["origin"]["first_bad"]),
                         (self.good, announced[-1]))
        self.assert_found(report["failures"][0]["verdict"], guilty)
        return master, red

    def test_with_stock_changes_and_a_failure_of_the_bots_configuration(self):
        master, _ = self.green_then_red(llvm_changes=False)
        self.history.git("reset", "--quiet", "--hard", self.good)
        master.announce("arm-only", self.good)
        master.build("arm-only", 1)
        self.history.replace("llvm/lib/Transforms/Utils/SplitModule.cpp", "return Result;",
                             'PrintModulePass::run(M, "split");\nreturn Result;')
        guilty = self.history.commit("[Utils] Print each split")
        master.announce("arm-only", self.history.add_harmless(2)[-1])
        red = master.build("arm-only", 2)

        report = self.report("bisect", red)
        self.assert_found(report["failures"][0]["verdict"], guilty, cause="missing-link-dependency")
        configuration = report["origin"]["configuration"]
        self.assertEqual(configuration["kept"], [
            "-DLLVM_TARGETS_TO_BUILD=ARM", "-DCMAKE_BUILD_TYPE=Release",
            "-DLLVM_ENABLE_ASSERTIONS=True", "-DBUILD_SHARED_LIBS=OFF",
            "-DLLVM_DEFAULT_TARGET_TRIPLE=arm-linux-gnueabihf"])
        self.assertEqual(configuration["dropped"],
                         ["LONG_ENOUGH_TO_BE_SPLIT", "CMAKE_CXX_COMPILER_LAUNCHER"])
        report = self.report("bisect", red, "--cmake-arg=-DLLVM_TARGETS_TO_BUILD=X86", status=1)
        self.assertEqual(report["failures"][0]["verdict"]["status"], "not-reproduced")

    def test_with_llvms_changes_and_the_other_ways_to_name_a_build(self):
        master, red = self.green_then_red(llvm_changes=True)
        latest = self.report("triage", red.split("/builds/")[0])
        self.assertTrue(latest["origin"]["url"].endswith("/builds/3"))
        self.assert_refused(["triage", red + "99"], "has no build 299")
        self.assert_refused(["triage", f"{master.url}#/builders/77/builds/1"], "has no builder 77")

        comment = ("LLVM Buildbot has detected a new failure on builder `amdgpu` running on "
                   f"`worker` while building `llvm`.\n\nFull details are available at: {red}.\n")
        self.assertIn("--follow", " ".join(self.report("triage", "-", stdin=comment)["notices"]))
        followed = self.report("triage", "-", "--follow", stdin=comment)
        self.assertEqual(followed["failures"][0]["kind"], "filecheck")
        self.assert_refused(["triage", "-", "--follow"], "renumbered",
                            stdin=comment.replace("`amdgpu`", "`another`"))

        old = self.folder / "old"
        self.history.git("branch", "old", self.good)
        self.history.git("clone", "--quiet", "--single-branch", "--branch=old",
                         self.history.root.as_uri(), str(old))
        self.assert_refused(["bisect", red], "is not a commit in", "git fetch", cwd=old)

        master.stop()
        self.assertEqual(self.report("triage", red)["failures"], followed["failures"])
