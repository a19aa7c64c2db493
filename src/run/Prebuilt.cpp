#include "run/TestRunner.h"

#include "culprit/support/Error.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr std::string_view configuration = R"python(
import os, subprocess
import lit.formats

tools, test = lit_config.params["tools"], lit_config.params["test"]
config.name = "LLVM"
config.test_format = lit.formats.ShTest()
config.suffixes = [os.path.splitext(test)[1]]
config.test_source_root = os.path.dirname(test)
config.test_exec_root = os.path.dirname(__file__)
# A folder's lit.local.cfg expects the configuration of a real build.
lit_config.local_config_names = []
config.environment["PATH"] = os.pathsep.join([tools, lit_config.params["helpers"], os.environ["PATH"]])

def ask(tool, option):
    path = os.path.join(tools, tool)
    if not os.path.exists(path):
        return ""
    return subprocess.run([path, option], capture_output=True, text=True).stdout

config.target_triple = ask("llvm-config", "--host-target").strip()
config.available_features.update(["shell", "default_triple", "target=" + config.target_triple])
if "ON" in ask("llvm-config", "--assertion-mode") or "with assertions" in ask("opt", "--version"):
    config.available_features.add("asserts")
backends = ask("llvm-config", "--targets-built").lower().split()
for backend in backends or lit_config.params["backends"].split():
    config.available_features.add(backend + "-registered-target")
config.substitutions += [("%clang_cc1", "clang -cc1"), ("%clangxx", "clang++"), ("%clang", "clang"),
                         ("%llc_dwarf", "llc"), ("%python", "python3")]
)python";

fs::path suiteDirectory(const BuildSite &site) { return site.scratch / "standalone"; }

/// Packaged releases often lack FileCheck, `not` and `count`, so an installed LLVM may lend them.
fs::path lendHelpers(const BuildSite &site) {
  const fs::path helpers = suiteDirectory(site) / "helpers";
  makeDirectories(helpers);
  for (const char *name : {"FileCheck", "not", "count", "split-file"})
    for (const fs::path &root : installedLlvmRoots())
      if (!findProgram(name) && fs::exists(root / "bin" / name) && !fs::is_symlink(helpers / name))
        fs::create_symlink(root / "bin" / name, helpers / name);
  return helpers;
}

} // namespace

fs::path binFolderOf(const fs::path &directory) {
  return fs::absolute(fs::is_directory(directory / "bin") ? directory / "bin" : directory);
}

fs::path askForTools(const BuildOptions &options, const std::string &commit,
                     const BuildSite &site) {
  const ProcessResult answer =
      run({.arguments = {"sh", "-c", options.prebuilt + " \"$@\"", "sh", commit},
           .environment = {{"CULPRIT_COMMIT", commit}},
           .timeoutSeconds = options.buildTimeout,
           .isolated = true,
           .sessionFile = site.sessionFile,
           .isSetup = true});
  constexpr int cannotRun = 126;
  const auto lines = splitLines(trim(answer.output));
  if (answer.exitCode < cannotRun && (!answer.succeeded() || lines.empty()))
    return {};
  if (!answer.succeeded() || !fs::is_directory(lines.back())) {
    // What it printed may hold a secret, and a nightly job publishes its errors.
    writeFile(site.log, answer.output + answer.errors);
    throw Error(fmt::format(
        "--prebuilt {} (see {}); it must print a folder of tools, or exit 1 to decline",
        answer.succeeded() ? "printed what is not a folder" : "cannot be run", site.log.string()));
  }
  return binFolderOf(lines.back());
}

fs::path standaloneOutputDirectory(const BuildSite &site) {
  return suiteDirectory(site) / "Output";
}

RunResult runStandalone(const fs::path &tools, const fs::path &test, const BuildOptions &options,
                        bool dumpInputs, const BuildSite &site, const Rules &rules) {
  // Another version's tool on PATH must never stand in for one that is missing here.
  const std::string text = readFile(test).value_or("");
  for (const RunCommand &command : LitTest::parse(test, text).commands) {
    static const Regex llvmTool("^(?:opt|llc|lli|llvm-.*|clang.*|ld\\.lld|mlir-.*|flang.*)$");
    const Tool *tool = rules.toolFor(command.program);
    const std::string name =
        command.program.starts_with('%') && tool != nullptr ? tool->target : command.program;
    if (llvmTool.matches(name) && !fs::exists(tools / name))
      return {RunResult::Kind::Untestable, {}, fmt::format("{} has no {}", tools.string(), name)};
  }
  writeFile(suiteDirectory(site) / "lit.cfg.py", configuration);
  Strings backends;
  for (const Backend &backend : rules.backends)
    backends.push_back(toLower(backend.name));
  Strings command = findLit({}, options.lit);
  append(command, {"-Dtools=" + tools.string(), "-Dtest=" + test.string(),
                   "-Dhelpers=" + lendHelpers(site).string(), "-Dbackends=" + join(backends, " ")});
  return runLit({command, suiteDirectory(site) / test.filename(), options.testTimeout, dumpInputs},
                site, rules);
}

} // namespace culprit
