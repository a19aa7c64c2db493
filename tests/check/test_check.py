"""`culprit check` names what would break a bot, and is silent otherwise."""
from example.stories import COMBINER, DOUBLING_TEST, SPLITTER
from harness import CORE, Story, snapshot

DECLARATIONS = "llvm/test/tools/llvm-split/AMDGPU/declarations.ll"
SPLIT_MODULE = "llvm/lib/Transforms/Utils/SplitModule.cpp"
LANES = "llvm/test/Transforms/InstCombine/AMDGPU/lanes.ll"


class Check(Story):
    def build(self, *settings):
        self.history.build_log(self.history.root.parent / "build", settings)

    def check(self, *arguments, status):
        self.last = self.report("check", *arguments, status=status)
        return [failure["verdict"] for failure in self.last["failures"]]

    def omissions(self):
        return {(one["what"], one["required"]): one.get("paths")
                for one in self.last["changes"][0]["not_checked"]}

    def assert_caught(self, commit, cause, *arguments):
        self.build()
        [verdict] = self.check(*arguments, status=1)
        self.assert_found(verdict, commit, cause=cause)
        return verdict

    def assert_mended_by(self, verdict):
        added = self.apply_patch(verdict)
        self.assertEqual(self.check("--budget=0", status=0), [])
        return added

    def test_a_change_that_does_not_compile_or_link(self):
        self.build()
        self.history.git("checkout", "--quiet", "-b", "mine")
        guilty = self.break_build()
        self.history.write("llvm/docs/Note.md", "A note.\n")
        self.history.commit("[docs] Add a note")
        [verdict] = self.check(status=1)
        self.assert_found(verdict, guilty)
        [failure] = self.last["failures"]
        self.assertEqual((failure["kind"], failure["file"]), ("compile", CORE))
        self.assertRegex(failure["message"], "lvm|namespace")
        self.assertEqual(self.omissions(), {("the tests", True): None})
        # Someone else's broken build blames nobody, and vouches for nothing.
        self.history.add_constant(COMBINER)
        self.assertEqual(self.check("--base=HEAD", status=3), [])
        self.assertIn(("the build", True), self.omissions())
        self.history.git("checkout", "--quiet", "--force", "main")
        self.history.replace("llvm/include/llvm/Passes.h", "splitModule(", "splitInParts(")
        self.check("--base=HEAD", status=1)
        self.assertEqual({one["kind"] for one in self.last["failures"]}, {"compile"})
        self.history.git("checkout", "--quiet", ".")
        self.history.replace(SPLIT_MODULE, "llvm::splitModule", "splitInParts")
        before = snapshot(self.history.root, self.folder / "build")
        self.check("--base=HEAD", status=1)
        self.assertEqual([one["kind"] for one in self.last["failures"]], ["link"])
        self.assertIn("Your uncommitted work is to blame", self.last["summary"])
        self.assertEqual(snapshot(self.history.root, self.folder / "build"), before)

    def test_every_edited_test_is_run_or_named(self):
        marks = {"llvm/test/Other/x.ll": "; XFAIL: *\n",
                 "llvm/test/Other/y.ll": "; REQUIRES: vax\n"}
        for path, mark in marks.items():
            self.history.write(path, mark + "; RUN: not opt %s\n")
        base = self.history.commit("Add tests that do not pass yet")
        self.build()
        for number in range(55):
            self.history.write(f"llvm/test/Other/a{number}.ll", "; RUN: opt %s\n")
        self.history.write("llvm/test/Other/b.ll", "; REQUIRES: vax\n; RUN: opt %s\n")
        self.history.write("clang/test/Sema/c.c", "// RUN: %clang_cc1 %s\n")
        self.assertEqual(self.check("--base", base, status=3), [])
        self.assertEqual(self.last["changes"][0]["edited_tests_run"], 55)
        self.assertEqual([one["paths"] for one in self.last["changes"][0]["not_checked"]],
                         [["clang/test/Sema/c.c"], ["llvm/test/Other/b.ll"]])
        self.history.git("clean", "--quiet", "-fd")
        guilty = []
        for path, mark in marks.items():
            self.history.replace(path, mark, "")
            guilty.append(self.history.commit("Enable a test"))
        verdicts = self.check("--base", base, status=1)
        self.assertEqual([verdict["commits"] for verdict in verdicts], [[one] for one in guilty])
        self.assertIn("XFAIL", verdicts[0]["why"])
        self.assertIn("unsupported", verdicts[1]["why"])

    def test_what_other_bots_compile_differently(self):
        self.history.replace(SPLIT_MODULE, "unsigned Next = 0;", "unsigned Next = 0, Old = 0;")
        base = self.history.commit("[Utils] Leave a variable unused")
        self.build("-DCMAKE_CXX_COMPILER=g++")
        guilty = []
        for code in ("const bool Some = Parts > 0;\n  assert(Some);", "int Sizes[Parts] = {1};\n"
                     "  Next = Sizes[0] - 1;"):
            self.history.replace(SPLIT_MODULE, "  return Result;", f"  {code}\n  return Result;")
            self.history.replace(SPLIT_MODULE, "#include", "#include <cassert>\n#include")
            guilty.append(self.history.commit("[Utils] Check the parts"))
        unbuilt = ["libcxx/include/vector", "llvm/lib/Support/Windows.cpp"]
        for path in unbuilt:
            self.history.write(path, "Nothing builds this.\n")
        verdicts = self.check("--base", base, status=1)
        self.assertEqual([verdict["commits"] for verdict in verdicts], [[one] for one in guilty])
        unused, rejected = self.last["failures"]
        self.assertIn("unused variable 'Some'", unused["message"])
        self.assertIn("variable-sized object", rejected["message"])
        self.assertEqual(self.omissions()["2 changed files", True], unbuilt)

    def test_tests_that_the_change_does_not_edit(self):
        order = self.folder / "order"
        for number in range(10):
            for folder, tool in (("A", "llvm-size"), ("Z", "sh %S/Inputs/combine.sh")):
                self.history.write(f"llvm/test/{folder}/t{number}.ll", (
                    f"; RUN: {tool} %s\n; RUN: echo {folder} >>{order}\n"
                    "define void @f() {\n  ret void\n}\n"))
        self.history.write("llvm/test/Z/Inputs/combine.sh", "opt -passes=instcombine $1\n")
        self.history.write("llvm/test/Other/broken.ll", "; RUN: not opt %s\n")
        self.history.write("llvm/CMakeLists.txt", self.history.read("llvm/CMakeLists.txt") + (
            "configure_file(../clang/test/site.in tools/clang/test/lit.site.cfg.py)\n"))
        self.history.write("clang/test/site.in", (
            'import lit.formats\nconfig.name = "Clang"\nconfig.suffixes = [".c"]\n'
            'config.test_format = lit.formats.ShTest()\n'
            'config.test_source_root = "@CMAKE_SOURCE_DIR@/../clang/test"\n'
            'config.test_exec_root = "@CMAKE_BINARY_DIR@/tools/clang/test"\n'
            'config.environment["PATH"] = "@CMAKE_BINARY_DIR@/bin:/bin:/usr/bin"\n'))
        self.history.write("clang/test/lit.cfg", "")
        self.history.write("clang/test/Driver/c.c", f"// RUN: opt %s\n// RUN: echo C >>{order}\n")
        self.history.commit("Add tests")
        self.build()
        order.unlink()
        self.history.replace(COMBINER, "      foldDoubling(", "      (void)T;\n      foldDoubling(")
        self.assertEqual(self.check("--base=HEAD", status=0), [])
        self.assertEqual(self.last["changes"][0]["other_tests_run"], 28)
        self.assertEqual(self.omissions(),
                         {("1 failing test", False): ["llvm/test/Other/broken.ll"]})
        # One test of each folder is traced, and only Z's runs the changed function.
        self.assertEqual("".join(order.read_text().split())[2:], "Z" * 10 + "C" + "A" * 10)
        self.assertEqual(self.check("--base=HEAD", "--budget=0.001", status=0), [])
        self.assertIn("--budget was spent", self.last["changes"][0]["not_checked"][0]["why"])
        self.history.replace(COMBINER, "= shl", "= add")
        self.check("--base=HEAD", status=1)
        self.assertEqual([one["test"] for one in self.last["failures"]],
                         ["LLVM :: Transforms/InstCombine/doubling.ll"])
        self.assertLess(self.last["changes"][0]["other_tests_run"], 10)

    def test_unit_tests(self):
        source = "llvm/unittests/Utils/SplitTest.cpp"
        self.history.write("llvm/CMakeLists.txt", self.history.read("llvm/CMakeLists.txt") + (
            "add_executable(UtilsTests unittests/Utils/SplitTest.cpp)\n"
            "target_link_libraries(UtilsTests LLVMTransformUtils gtest gtest_main)\n"
            "add_dependencies(check-llvm UtilsTests)\n"))
        self.history.write(source, (
            '#include "llvm/Passes.h"\n#include <gtest/gtest.h>\n'
            "TEST(Split, Old) { FAIL(); }\n"
            "TEST(Split, Parts) { EXPECT_TRUE(llvm::splitModule({}, 5).size() == 5); }\n"))
        self.history.commit("[Utils] Add unit tests")
        self.build()
        self.history.write("llvm/docs/Note.md", "A note.\n")
        self.assertEqual((self.check("--base=HEAD", status=0), self.omissions()), ([], {}))
        self.history.replace(SPLIT_MODULE, "Result(Parts)", "Result(Parts + (Parts == 5))")
        self.check("--base=HEAD", status=1)
        self.assertEqual([one["unit_test"] for one in self.last["failures"]], ["Split.Parts"])
        self.history.git("checkout", "--quiet", SPLIT_MODULE)
        self.history.replace(source, "TEST(Split, Old) { FAIL(); }\n", "")
        self.assertEqual(self.check("--base=HEAD", "--budget=0", status=0), [])
        self.assertEqual(self.last["changes"][0]["edited_tests_run"], 1)

    def test_only_a_build_shows_whether_opt_needs_the_target(self):
        self.history.replace(DOUBLING_TEST, "opt -S", "opt -mtriple=amdgcn-- -S")
        self.history.write("llvm/test/Transforms/InstCombine/lanes.ll", self.history.read(LANES))
        guilty = self.history.commit("[InstCombine] Test with a triple")
        verdict = self.assert_caught(guilty, "missing-requires")
        self.assertEqual(self.assert_mended_by(verdict), ["; REQUIRES: amdgpu-registered-target"])

    def test_a_library_that_is_not_linked(self):
        self.history.replace(SPLIT_MODULE, "return Result;",
                             'PrintModulePass::run(M, "split");\nreturn Result;')
        verdict = self.assert_caught(self.history.commit("[Utils] Print each split"),
                                     "missing-link-dependency")
        self.assertEqual(self.assert_mended_by(verdict), ["  IRPrinter"])

    def test_only_new_uses_of_a_library_count_in_a_change_of_several_files(self):
        use = 'PrintModulePass::run(M, "split");\nreturn Result;'
        self.history.replace(SPLIT_MODULE, "return Result;", use)
        base = self.history.commit("[Utils] Print each split")
        self.build()
        self.history.git("mv", SPLIT_MODULE, SPLIT_MODULE.replace("SplitModule", "Split"))
        self.history.replace("llvm/lib/Transforms/Utils/CMakeLists.txt", "SplitModule", "Split")
        self.history.add_constant(SPLITTER)
        self.history.replace(COMBINER, "  for (Function &F : M.Functions) {",
                             '  PrintModulePass::run(M, "");\n  for (Function &F : M.Functions) {')
        self.check("--base", base, "--budget=0", status=1)
        self.assertEqual([(one["file"], one["verdict"].get("reasoned"))
                          for one in self.last["failures"]], [(COMBINER, True)])

    def test_output_that_the_parent_leaves(self):
        self.history.replace(SPLITTER, "return Result;",
                             "Result.resize(Costs[0] == 0 ? 1 : Parts);\nreturn Result;")
        self.history.replace(DECLARATIONS, "RUN: opt %t1", "RUN: not opt %t1")
        verdict = self.assert_caught(self.history.commit("[AMDGPU] Write no empty parts"),
                                     "stale-output")
        self.assertEqual(self.assert_mended_by(verdict), ["; RUN: rm -rf %t*"])

    def test_a_test_that_landed_on_the_base_meanwhile(self):
        self.history.write("llvm/test/Transforms/InstCombine/tripling.ll", (
            "; RUN: opt -S -passes=instcombine %s | FileCheck %s\n; CHECK: mul i32 %n, 3\n"
            "define i32 @thrice(i32 %n) {\n  %v = mul i32 %n, 3\n  ret i32 %v\n}\n"))
        other = self.history.commit("[InstCombine] Test tripling")
        self.history.git("checkout", "--quiet", "-b", "mine", self.good)
        self.history.replace(COMBINER, "      foldDoubling(",
                             "      if (Instruction.back() == '3')\n"
                             "        Instruction.back() = '4';\n      foldDoubling(")
        guilty = self.history.commit("[InstCombine] Round up")
        verdict = self.assert_caught(guilty, "collision", "--base", "main")
        self.assertEqual(verdict["with"], other)
