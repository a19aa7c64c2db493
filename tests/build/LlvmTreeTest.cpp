#include "Testing.h"

#include "build/LlvmSettings.h"
#include "build/Workspace.h"
#include "model/CMakeSettings.h"
#include "run/Check.h"
#include "sys/Process.h"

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

} // namespace culprit
