// Shrinks a test's IR or MIR with llvm-reduce, for as long as the two sides differ on it as before.

#include "explain/Causes.h"
#include "run/TestRunner.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <array>
#include <variant>

namespace culprit {
namespace {

/// The failing RUN line, after the earlier ones if it reads what they write.
std::vector<RunLine> linesThatMatter(const LitTest &test, int failingLine) {
  std::vector<RunLine> lines;
  std::ranges::copy_if(test.runLines, std::back_inserter(lines),
                       [&](const RunLine &line) { return line.line <= failingLine; });
  if (!lines.empty() && !contains(lines.back().text, "%t"))
    lines = {lines.back()};
  return lines;
}

/// The lines as a shell script that prints what FileCheck would be given.
std::optional<std::string> scriptOf(const std::vector<RunLine> &lines, const std::string &input) {
  static const Regex piped(R"(\|\s*FileCheck\b.*)");
  static const Regex alone(R"(^\s*FileCheck\b.*?(?:<|-input-file[= ])\s*(\S+).*)");
  std::string script = "set -e -o pipefail\nrm -rf output*\n";
  for (const RunLine &line : lines)
    script += alone.replaceAll(piped.replaceAll(line.text, ""), "cat \\1") + "\n";
  script = replaceAll(replaceAll(script, "%s", input), "%t", "output");
  return lines.empty() || contains(script, "%") ? std::nullopt : std::optional(script);
}

/// Its bin folder, or an empty path.
fs::path toolsOf(const Blame &blame, Trial trial) {
  trial.capture = Capture::Output;
  const fs::path own = blame.experiment.runNow({trial}).front().tools;
  return own.empty() || blame.recipe.host != nullptr ? fs::path() : binFolderOf(own);
}

/// One that is at hand and of the tree's release, or else the failing side's own.
fs::path reducerFor(const Blame &blame, const LitTest &test) {
  const fs::path &userBuild = blame.options.userBuild;
  if (fs::path found =
          findReducer({userBuild.empty() ? "" : userBuild / "bin"},
                      majorVersionOf({blame.repository(), blame.failing.source.commit}));
      !found.empty())
    return found;
  const std::string needsIt = commentMarkOf(test) + "RUN: llvm-reduce --version\n" + test.text;
  return findReducer(
      {toolsOf(blame, blame.failing.with({.files = {{test.path, FileContent{needsIt}}}},
                                         "with llvm-reduce"))},
      "none");
}

std::variant<Reduction, Irreducible> reduceTest(const Blame &blame, std::string &firstPass) {
  const LitTest test = blame.testOf(blame.failing);
  const std::vector<RunLine> lines = linesThatMatter(test, blame.runLine());
  const std::string kind(extension(test.path));
  const auto script = scriptOf(lines, "input" + kind);
  if (kind != ".ll" && kind != ".mir")
    return Irreducible{"llvm-reduce reads only IR and MIR"};
  if (!script)
    return Irreducible{"its RUN line uses more of lit than %s and %t"};
  const fs::path reducer = reducerFor(blame, test);
  const Reducible subject = {
      test.text,       kind,
      *script,         {toolsOf(blame, blame.passing), toolsOf(blame, blame.failing)},
      blame.failure(), blame.options.keptChange};
  const auto result = shrink(subject, reducer);
  const auto *reduced = std::get_if<std::string>(&result);
  if (reduced == nullptr)
    return std::get<Irreducible>(result);

  Reduction reduction =
      saveReduction(subject, *reduced, blame.options.results, baseName(test.path), blame.rules);
  std::string header;
  for (const RunLine &line : lines)
    header += fmt::format("{}RUN: {}\n", commentMarkOf(test), line.text);
  const FirstPass first = firstDifferingPass(blame, LitTest::parse(test.path, header + *reduced),
                                             static_cast<int>(lines.size()));
  firstPass = first.name.empty() ? firstPass : first.name;
  reduction.diff = first.diff.empty() ? reduction.diff : first.diff;
  return reduction;
}

} // namespace

std::string majorVersionOf(const Tree &tree) {
  static const Regex versioned(R"(set\(LLVM_VERSION_MAJOR (\d+))");
  return versioned
      .search(tree.read("cmake/Modules/LLVMVersion.cmake")
                  .value_or(tree.read("llvm/CMakeLists.txt").value_or("")))
      .str(1);
}

Reduction saveReduction(const Reducible &subject, const std::string &reduced,
                        const fs::path &folder, std::string_view name, const Rules &rules) {
  const std::array outputs = {subject.runOn(reduced, 0), subject.runOn(reduced, 1)};
  const bool bothEnd = outputs[0].succeeded() && outputs[1].succeeded();
  Reduction reduction = {
      folder / fmt::format("{}-{}", digest({reduced}).substr(0, 6), name), reduced,
      bothEnd ? readableDifference(outputs[0].output, outputs[1].output, "", rules) : ""};
  writeFile(reduction.file, reduced);
  return reduction;
}

void reduceInput(const Blame &blame, Explained &explained) {
  std::variant<Reduction, Irreducible> result = Irreducible{"no lit test passes on one side"};
  if (blame.trials.check.hasTestFile() &&
      (blame.proof == Proof::Boundary || blame.proof == Proof::Revert))
    result = reduceTest(blame, explained.diagnosis.value().firstPass);
  if (auto *reduction = std::get_if<Reduction>(&result))
    explained.reduction = std::move(*reduction);
  else
    explained.notes.push_back(fmt::format("The input was not reduced, because {}.",
                                          std::get<Irreducible>(result).reason));
}

} // namespace culprit
