"""map and triage against a tree, in every kind of checkout."""
from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import ATTRIBUTOR, ATTRIBUTOR_TEST, CORE, Story


class Mapping(Story):
    def mapped(self, test, *arguments, **options):
        tests = self.report("map", test, *arguments, **options)["tests"]
        return {file["path"]: file["why"] for file in tests[0]["implementation"]}

    def best(self, test, *arguments, **options):
        return next(iter(self.mapped(test, *arguments, **options)))

    def test_each_component_leads_to_its_file(self):
        for test, file in (
                (SPLIT_TEST, SPLITTER), (ATTRIBUTOR_TEST, ATTRIBUTOR),
                ("LLVM :: Transforms/InstCombine/AMDGPU/lanes.ll",
                 "llvm/lib/Target/AMDGPU/AMDGPUInstCombineIntrinsic.cpp"),
                ("LLVM.Transforms/InstCombine/doubling.ll",
                 "llvm/lib/Transforms/InstCombine/InstructionCombining.cpp"),
                ("llvm/test/Analysis/UniformityAnalysis/AMDGPU/workitem.ll",
                 "llvm/lib/Analysis/UniformityAnalysis.cpp")):
            self.assertEqual(self.best(test), file)
        inside = (self.history.root / SPLIT_TEST).parent
        self.assertEqual(self.best("kernels.ll", cwd=inside), SPLITTER)
        self.assertEqual(self.report("map", SPLIT_TEST)["tests"][0]["maintainers"],
                         ["Example Generator (AMDGPU backend)"])

    def test_it_reads_the_revision_so_it_follows_a_file_that_moved(self):
        moved = ATTRIBUTOR.replace("AMDGPUAttributor", "Infer")
        self.history.git("mv", ATTRIBUTOR, moved)
        self.history.commit("Move the attributor")
        self.assertEqual(self.best(ATTRIBUTOR_TEST), moved)
        self.assertEqual(self.best(ATTRIBUTOR_TEST, "--rev", self.good), ATTRIBUTOR)

    def test_a_test_that_the_repository_lacks_is_mapped_by_its_path(self):
        blob = self.history.git("rev-parse", f"HEAD:{SPLIT_TEST}")
        (self.history.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
        self.assertIn(SPLITTER, self.mapped(SPLIT_TEST))

    def test_registries_options_and_history_each_give_a_reason(self):
        self.history.write("llvm/lib/Passes/PassRegistry.def", 'MODULE_PASS("tidy", SweepPass())')
        self.history.write("llvm/lib/A/One.cpp", "void SweepPass::run(Module &M) {}\n")
        self.history.write("llvm/lib/A/Two.cpp", 'static cl::opt<int> Depth("sweep-depth");\n')
        self.history.commit("Add a pass")
        test = "llvm/test/Other/new.ll"
        self.history.write(test, "; RUN: opt -passes='function(tidy<x>)' -sweep-depth=2 %s\n")
        self.history.add_constant(CORE)
        self.history.commit("Test it")
        reasons = self.mapped(test)
        self.assertIn("implements 'tidy'", reasons["llvm/lib/A/One.cpp"])
        self.assertIn("option -sweep-depth", reasons["llvm/lib/A/Two.cpp"])
        self.assertIn("changed with the test", reasons[CORE])

    def test_a_name_leads_to_a_function_a_short_pass_name_or_a_target_hook(self):
        lowering = "llvm/lib/Target/AMDGPU/SIFrameLowering.cpp"
        self.history.write("llvm/lib/A/One.cpp", "void Combiner::visitZExt(Value &V) {}\n")
        self.history.write("llvm/lib/A/Two.cpp", '#define DEBUG_TYPE "si-wqm"\n')
        self.history.write(lowering, "\n")
        self.history.commit("Add three files")
        for test, flags, file in (("Other/zext2.ll", "", "llvm/lib/A/One.cpp"),
                                  ("Other/wqm.ll", "", "llvm/lib/A/Two.cpp"),
                                  ("CodeGen/AMDGPU/a.mir", "-run-pass=prologepilog", lowering)):
            self.history.write(f"llvm/test/{test}", f"; RUN: llc {flags} %s\n")
            self.assertEqual(self.best(f"llvm/test/{test}"), file)

    def test_a_real_log_leads_to_the_function_that_failed(self):
        folds = "llvm/lib/Transforms/InstCombine/InstCombine{}.cpp".format
        for name in ("Select", "Calls"):
            self.history.write(folds(name), "\n")
        test = "llvm/test/Transforms/InstCombine/both.ll"
        self.history.write(test, """; RUN: opt -S -passes=instcombine %s | FileCheck %s
define i32 @first(i32 %n) {
; CHECK-LABEL: define i32 @first
; CHECK: ret i32 %v
  %v = call i32 @llvm.ctpop.i32(i32 %n)
  ret i32 %v
}
define i32 @second(i1 %c, i32 %n) {
; CHECK-LABEL: define i32 @second
; CHECK: ret i32 %n
  %v = select i1 %c, i32 %n, i32 %n
  ret i32 %v
}
""")
        self.history.commit("Expect a fold")
        self.assertIn("folds of intrinsics", self.mapped(test)[folds("Calls")])
        [failure] = self.report("triage", self.failure_log())["failures"]
        reasons = {file["path"]: file["why"] for file in failure["implementation"]}
        self.assertEqual(next(iter(reasons)), folds("Select"))
        self.assertIn("folds of selects", reasons[folds("Select")])
        self.assertNotIn("folds of intrinsics", reasons.get(folds("Calls"), ""))

    def test_a_frame_without_a_file_is_found_by_its_function(self):
        log = ("Stack dump:\n #0 0x1 llvm::sys::PrintStackTrace(int) (opt+0x1)\n"
               " #1 0x2 llvm::PrintModulePass::run(llvm::Module const&) (opt+0x2)\n")
        failure = self.report("triage", "-", stdin=log)["failures"][0]
        self.assertEqual(failure["implementation"][0]["path"],
                         "llvm/lib/IRPrinter/IRPrintingPasses.cpp")

    def test_a_link_error_between_two_libraries_of_one_list_file(self):
        self.history.write("llvm/lib/A/Use.cpp", "int use() { return give(); }\n")
        self.history.write("llvm/lib/A/Give.cpp", "int give() { return 1; }\n")
        lists = "add_library(LLVMGive Give.cpp)\nadd_library(LLVMUse Use.cpp)\n"
        log = ("FAILED: bin/tool\nld.lld: error: undefined symbol: give()\n"
               ">>> referenced by Use.cpp.o:(use()) in archive lib/libLLVMUse.a\n")
        for more, hints in (("", ["missing-link-dependency"]),
                            ("target_link_libraries(LLVMUse LLVMGive)\n", [])):
            self.history.write("llvm/lib/A/CMakeLists.txt", lists + more)
            self.history.commit("Add two libraries")
            failure = self.report("triage", "-", stdin=log)["failures"][0]
            self.assertEqual([hint["cause"] for hint in failure.get("hints", [])], hints)

    def test_suspects_are_ranked_and_none_gets_zero(self):
        self.history.add_harmless(8)
        guilty = self.break_attributor()
        self.history.add_constant(ATTRIBUTOR)
        self.history.commit("[AMDGPU] Add a limit")
        suspects = self.report("triage", self.failure_log(),
                               "--good", self.good)["failures"][0]["suspects"]
        self.assertEqual((len(suspects), suspects[0]["commit"]), (10, guilty))
        self.assertIn("adds or removes 'amdgpu-no-", suspects[0]["why"])
        self.assertGreater(suspects[-1]["probability"], 0)
        self.assertAlmostEqual(sum(suspect["probability"] for suspect in suspects), 1)

    def test_shallow_blobless_sparse_and_linked_checkouts(self):
        self.good = self.history.add_harmless(3)[-1]
        guilty = break_splitting(self.history)
        self.history.add_harmless(2)
        log = self.failure_log()
        self.history.git("config", "uploadpack.allowFilter", "true")
        self.history.git("worktree", "add", "--quiet", "--detach", str(self.folder / "linked"))
        clones = {"shallow": ["--depth=4"], "blobless": ["--filter=blob:none", "--no-checkout"],
                  "sparse with spaces": ["--filter=blob:none", "--sparse"]}
        for name, flags in clones.items():
            self.history.git("clone", "--quiet", *flags, self.history.root.as_uri(),
                             str(self.folder / name))
        for name in ("linked", *clones):
            with self.subTest(name):
                where = ("--repo", self.folder / name, "--work-dir", self.folder / name[:6] / "w")
                self.assertEqual(self.best(SPLIT_TEST, *where), SPLITTER)
                failure = self.report("bisect", log, "--good", self.good, *where)["failures"][0]
                self.assertEqual(failure["suspects"][0]["commit"], guilty)
                self.assert_found(failure["verdict"], guilty)
