#include "Testing.h"

#include "build/Builder.h"
#include "build/LlvmSettings.h"
#include "build/Workspace.h"
#include "model/CMakeSettings.h"
#include "run/Check.h"
#include "sys/Process.h"
#include "triage/Analysis.h"

namespace culprit {
namespace {

/// A repository with the shape of llvm-project, and a suite that is too large to check out whole.
struct Monorepo {
  Monorepo() {
    const fs::path &root = scratch.path();
    for (const char *path :
         {"llvm/lib/Target/AArch64/A.cpp", "llvm/lib/Target/X86/A.cpp",
          "llvm/lib/Target/M68k/A.cpp", "bolt/lib/A.cpp", "lld/ELF/A.cpp", "lldb/source/A.cpp",
          "mlir/lib/A.cpp", "clang-tools-extra/clangd/A.cpp", "clang/test/AST/generate.py",
          "clang/test/Analysis/Deep/CMakeLists.txt", "clang/test/Tools/bin/helper.py"})
      writeFile(root / path, "");
    for (int index = 0; index <= 1000; ++index)
      writeFile(root / "clang/test/Sema" / std::to_string(index), "");
    writeFile(root / "llvm/CMakeLists.txt", "set(LLVM_ALL_TARGETS\n  AArch64\n  X86\n)\n");
    writeFile(root / "clang/test/CMakeLists.txt", "configure_file(AST/generate.py out COPYONLY)\n"
                                                  "add_subdirectory(Analysis/Deep)\n"
                                                  "set(DEPENDS Sema) # Sema/1\n");
    writeFile(root / "clang/test/lit.cfg.py", "os.path.join(root, 'Tools', 'bin')\n");
    REQUIRE(run({.arguments = {"git", "init", "--quiet", root}}).succeeded());
    tree.repository = Repository::open(root);
    commit({});
  }

  void commit(const std::map<std::string, std::string> &files) {
    for (const auto &[path, text] : files)
      writeFile(scratch.path() / path, text);
    tree.repository.git({"add", "--all"});
    tree.commit = trim(tree.repository.git(
        {"-c", "user.name=Example", "-c", "user.email=example@example.invalid", "commit-tree", "-m",
         "Import", std::string(trim(tree.repository.git({"write-tree"})))}));
  }

  std::string setting(const std::string &name, const std::string &file,
                      const std::string &target) const {
    const Check check = {&buildCheck, file, target};
    return settingOf(llvmSettings({check.needs(tree, defaultRules())}, {}, &tree, defaultRules()),
                     name)
        .value_or("");
  }

  Check checkOf(const std::string &test) const {
    return checkFor({.test = test}, &tree, defaultRules()).value();
  }

  Recipe recipeFor(const std::string &test, const BotConfiguration &bot = {}) const {
    return plainRecipe({}, bot, {}, {checkOf(test).needs(tree, defaultRules())}, &tree,
                       defaultRules());
  }

  TemporaryDirectory scratch;
  Tree tree;
};

} // namespace

TEST_CASE_FIXTURE(Monorepo, "a build failure enables only what builds its target") {
  const auto projects = [&](const std::string &file, const std::string &target) {
    return setting("LLVM_ENABLE_PROJECTS", file, target);
  };
  CHECK(projects("bolt/lib/A.cpp", "tools/bolt/lib/CMakeFiles/B.dir/A.cpp.o") == "bolt");
  CHECK(projects("llvm/include/A.h", "tools/clang/tools/extra/clangd/CMakeFiles/B.dir/A.cpp.o") ==
        "clang-tools-extra;clang");
  CHECK(projects("", "tools/opt/CMakeFiles/opt.dir/opt.cpp.o").empty());
  CHECK(projects("", "bin/opt").empty());
  CHECK(projects("", "bin/clang-21") == "clang");
  CHECK(projects("", "bin/clangd") == "clang-tools-extra;clang");
  CHECK(projects("", "bin/llvm-bolt") == "bolt");
  CHECK(projects("", "lib/libMLIRIR.so.21.1") == "mlir");
  CHECK(projects("", "lib/liblldELF.so") == "lld");
  CHECK(projects("", "lib/liblldb.so") == "lldb;clang");

  const std::string backends = "LLVM_TARGETS_TO_BUILD";
  const std::string experimental = "LLVM_EXPERIMENTAL_TARGETS_TO_BUILD";
  CHECK(split(setting(backends, "mlir/lib/A.cpp", "A.cpp.o"), ";").size() == 1);
  CHECK(setting(backends, "", "bin/opt").empty());
  CHECK(setting(backends, "llvm/lib/Target/AArch64/A.cpp", "A.cpp.o") == "AArch64");
  CHECK(setting(experimental, "llvm/lib/Target/AArch64/A.cpp", "A.cpp.o").empty());
  CHECK(setting(experimental, "llvm/lib/Target/M68k/A.cpp", "A.cpp.o") == "M68k");
}

TEST_CASE_FIXTURE(Monorepo, "of a large suite, what CMake and lit name is checked out") {
  const Recipe recipe = {
      .llvmProject = true, .sourceDirectory = "llvm", .settings = {"-DLLVM_ENABLE_PROJECTS=clang"}};
  Strings folders = foldersToCheckOut(tree, recipe, {}, defaultRules());
  std::ranges::sort(folders);
  CHECK(folders == Strings{"clang/test/AST/Inputs", "clang/test/Analysis/Deep",
                           "clang/test/Tools/bin", "clang/test/Unit", "llvm/lib"});
}

TEST_CASE_FIXTURE(Monorepo, "a suite without a rule is known by its own configuration") {
  commit(
      {{"llvm/utils/deep/tool/tests/lit.cfg", "config.name = 'deep.tool'\n"},
       {"llvm/utils/deep/tool/tests/a.test", ""},
       {"llvm/utils/deep/tool/tests/Inputs/fake/lit.cfg", "config.name = 'cfi-x'\n"},
       {"llvm/utils/deep/tool/tests/Inputs/fake/a.test", ""},
       {"llvm/utils/deep/tool/CMakeLists.txt", "add_lit_testsuite(check-deep \"Running\")\n"},
       {"compiler-rt/test/cfi/lit.cfg.py", "config.name = \"cfi\" + config.name_suffix\n"},
       {"compiler-rt/test/cfi/a.test", ""},
       {"compiler-rt/test/cfi/only.test", ""},
       {"compiler-rt/test/ubsan/lit.common.cfg.py", "config.name = \"UBSan-\" + suffix\n"},
       {"compiler-rt/test/ubsan/a.test", ""},
       {"compiler-rt/test/minimal/lit.common.cfg.py", "config.name = \"UBSan-Minimal\" + a\n"},
       {"compiler-rt/test/minimal/a.test", ""},
       {"other/test/lit.cfg.py", "config.name = compute()\n"},
       {"other/test/b.test", ""},
       {"mlir/extra/test/Unit/lit.cfg.py",
        "config.name = 'Extra Units'\nconfig.test_format = lit.formats.GoogleTest('.', 'Tests')\n"
        "config.test_source_root = config.test_exec_root\n"},
       {"mlir/extra/unittests/A.cpp", ""}});
  const auto found = [&](const char *name) { return findTest(tree, defaultRules(), name); };
  CHECK(found("deep.tool :: a.test") == "llvm/utils/deep/tool/tests/a.test");
  CHECK(found("deep-tool.deep-tool/a.test") == "llvm/utils/deep/tool/tests/a.test");
  CHECK(found("deep.tool :: only.test").empty());
  CHECK(found("cfi-x86_64 :: a.test") == "compiler-rt/test/cfi/a.test");
  CHECK(found("UBSan-Standalone-x86_64 :: a.test") == "compiler-rt/test/ubsan/a.test");
  CHECK(found("UBSan-Minimal-x86_64 :: a.test") == "compiler-rt/test/minimal/a.test");
  CHECK(found("Computed :: b.test") == "other/test/b.test");
  CHECK(checkOf("Extra Units :: IR/./ExtraTests/A/b") ==
        Check{&unitTestCheck, "mlir/extra/unittests/IR", "ExtraTests", "A?b"});
  CHECK(reproductionCommand({.test = "deep.tool :: a.test"}, {}, {}, &tree, defaultRules())
            .ends_with(" check-deep"));
}

TEST_CASE_FIXTURE(Monorepo, "Flang's tests get their modules from the targets that the tree has") {
  commit({{"flang/test/a.f90", "! RUN: %flang %s\n"},
          {"flang/test/b.f90", "! REQUIRES: openmp_runtime\n! RUN: %flang %s\n"},
          {"flang-rt/CMakeLists.txt", ""},
          {"openmp/CMakeLists.txt", ""}});
  CHECK(settingOf(recipeFor("Flang :: a.f90").settings, "LLVM_ENABLE_RUNTIMES") == "flang-rt");
  CHECK(settingOf(recipeFor("Flang :: b.f90").settings, "LLVM_ENABLE_RUNTIMES") ==
        "flang-rt;openmp");
  const LitTest test = LitTest::parse("flang/test/a.f90", "! RUN: %flang %s\n");
  for (const Strings &needed :
       {Strings{"flang", "module_files"}, Strings{"flang", "flang-rt-mod", "libomp-mod"}})
    CHECK(targetsFor(test, defaultRules(), [&](const std::string &name) {
            return isIn(name, needed) || name == "flang-test-depends";
          }) == needed);
  const std::string command =
      reproductionCommand({.test = "Flang :: a.f90"}, test, {}, &tree, defaultRules());
  CHECK(contains(command, " flang-test-depends "));
  CHECK(!contains(command, "module_files"));
}

TEST_CASE_FIXTURE(Monorepo, "a test of libc is a program in the build of the runtimes") {
  commit({{"runtimes/CMakeLists.txt", ""}, {"libc/test/src/math/sin_test.cpp", ""}});
  const std::string program = "libc.test.src.math.sin_test.__unit__.__build__";
  const Check check = {&unitTestCheck, "libc/test/src/math", program};
  CHECK(checkOf("libc :: src/math/" + program) == check);
  CHECK(checkOf("libc.src/math/" + program + ".exe") == check);
  CHECK(checkFor({.test = "libc :: src/math/" + program}, nullptr, defaultRules()) == check);
  CHECK(!isPlainTest("libc/test/src/math/sin_test.cpp"));
  const Recipe recipe = recipeFor("libc :: src/math/" + program);
  CHECK(recipe.sourceDirectory == "runtimes");
  CHECK(recipe.settings == Strings{"-DCMAKE_BUILD_TYPE=Release", "-DLLVM_ENABLE_RUNTIMES=libc"});
  CHECK(isIn("-DLLVM_LIBC_FULL_BUILD=ON",
             recipeFor("libc :: src/" + replaceAll(program, "unit", "hermetic")).settings));
}

TEST_CASE_FIXTURE(Monorepo, "libclc is a project or a runtime, as the tree says") {
  const auto lists = [](const std::string &projects, const std::string &runtimes) {
    return "set(LLVM_ALL_PROJECTS \"" + projects + "\")\nset(LLVM_SUPPORTED_RUNTIMES \"" +
           runtimes + "\")\n";
  };
  commit({{"runtimes/CMakeLists.txt", ""},
          {"libclc/CMakeLists.txt", ""},
          {"libclc/test/lit.cfg.py", "config.name = \"libclc\"\n"},
          {"libclc/test/AMDGPU/a.cl", ""},
          {"libnew/test/lit.cfg.py", "config.name = \"libnew\"\n"},
          {"libnew/test/a.c", ""},
          {"llvm/CMakeLists.txt", lists("clang;libclc;libnew", "libc")}});
  const std::string test = "libclc :: AMDGPU/a.cl";
  CHECK(settingOf(recipeFor(test).settings, "LLVM_ENABLE_PROJECTS") == "libclc;clang");
  CHECK(settingOf(recipeFor("libnew :: a.c").settings, "LLVM_ENABLE_PROJECTS") == "libnew");

  commit({{"llvm/CMakeLists.txt", lists("clang", "libc;libclc;libnew")}});
  CHECK(settingOf(recipeFor("libnew :: a.c").settings, "LLVM_ENABLE_RUNTIMES") == "libnew");
  const Recipe recipe = recipeFor(test);
  CHECK(recipe.sourceDirectory == "runtimes");
  CHECK(recipe.settings == Strings{"-DCMAKE_BUILD_TYPE=Release", "-DLLVM_ENABLE_RUNTIMES=libclc"});
  CHECK(isIn("llvm-link", targetsOfFirstStage(recipe)));

  commit({{"libclc/CMakeLists.txt", "set(DEVICE ${LLVM_DEFAULT_TARGET_TRIPLE})\n"}});
  BotConfiguration bot;
  CHECK(settingOf(recipeFor(test).settings, "LLVM_DEFAULT_TARGET_TRIPLE") ==
        "amdgcn-amd-amdhsa-llvm");
  bot.kept = {"-DRUNTIMES_nvptx64-nvidia-cuda_LLVM_ENABLE_RUNTIMES=libclc",
              "-DRUNTIMES_amdgcn-amd-amdhsa_LLVM_ENABLE_RUNTIMES=libc",
              "-DRUNTIMES_amdgcn-mesa-mesa3d_LLVM_ENABLE_RUNTIMES=libclc"};
  CHECK(settingOf(recipeFor(test, bot).settings, "LLVM_DEFAULT_TARGET_TRIPLE") ==
        "amdgcn-mesa-mesa3d");
}

} // namespace culprit
