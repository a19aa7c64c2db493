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

/// Why this input cannot be reduced. It follows "because".
struct Irreducible {
  std::string reason;
};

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

/// A word that only the changed lines of one output have, with diff's mark for that side.
std::pair<char, std::string> tellingWord(const std::string &before, const std::string &after,
                                         const Failure &failure) {
  static const Regex word(R"re((?:^|[\s,("=\[{])([A-Za-z_][\w.-]{2,}))re");
  std::array<std::string, 2> changed;
  for (const Hunk &hunk : patchBetween(before, after, 0))
    for (const std::string &line : hunk.lines)
      changed.at(line[0] == '+' ? 1 : 0) += line.substr(1) + "\n";
  std::pair<char, std::string> found;
  for (const size_t side : {1, 0}) {
    for (const Match &match : word.searchAll(changed.at(side))) {
      if (contains(changed.at(1 - side), match[1]))
        continue;
      if (contains(failure.expected + failure.actual, match[1]))
        return {"<>"[side], match.str(1)};
      if (found.second.empty())
        found = {"<>"[side], match.str(1)};
    }
  }
  return found;
}

class Reducer {
public:
  explicit Reducer(const Blame &blame)
      : blame(blame), test(blame.testOf(blame.failing)),
        input(fmt::format("input{}", extension(test.path))),
        lines(linesThatMatter(test, blame.failure().runLine)) {}

  std::variant<Reduction, Irreducible> run(std::string &firstPass) {
    const auto script = scriptOf(lines, input);
    if (!test.path.ends_with(".ll") && !test.path.ends_with(".mir"))
      return Irreducible{"llvm-reduce reads only IR and MIR"};
    if (!script)
      return Irreducible{"its RUN line uses more of lit than %s and %t"};
    const fs::path reducer = findReducer();
    tools = {toolsOf(blame.passing), toolsOf(blame.failing)};
    if (reducer.empty() || tools[0].empty() || tools[1].empty())
      return Irreducible{"llvm-reduce, or the tools of one side, could not be had"};
    writeFile(folder.path() / "run.sh", *script);
    const std::array original = {runOn(test.text, 0), runOn(test.text, 1)};
    if (original[0].output == original[1].output && original[0].exitCode == original[1].exitCode)
      return Irreducible{"both sides print the same for it"};

    writeFile(folder.path() / "differs.sh", interestingness(original));
    fs::permissions(folder.path() / "differs.sh", fs::perms::owner_all);
    const std::string reduced = shrink(reducer);
    if (reduced.empty())
      return Irreducible{"llvm-reduce failed: " + complaint};
    return describe(reduced, firstPass);
  }

private:
  /// Its bin folder, or an empty path.
  fs::path toolsOf(Trial trial) const {
    trial.capture = Capture::Output;
    const fs::path own = blame.experiment.runNow({trial}).front().tools;
    return own.empty() || blame.recipe.host != nullptr ? fs::path() : binFolderOf(own);
  }

  /// One that is at hand and of the tree's release, or else the failing side's own.
  fs::path findReducer() const {
    static const Regex versioned(R"(set\(LLVM_VERSION_MAJOR (\d+))");
    const Tree tree = {blame.repository(), blame.failing.source.commit};
    const std::string major =
        versioned
            .search(tree.read("cmake/Modules/LLVMVersion.cmake")
                        .value_or(tree.read("llvm/CMakeLists.txt").value_or("")))
            .str(1);
    std::vector<fs::path> roots = installedLlvmRoots();
    std::erase_if(roots,
                  [&](auto &root) { return !major.empty() && root.filename() != "llvm-" + major; });
    if (!blame.options.userBuild.empty())
      roots.insert(roots.begin(), blame.options.userBuild);
    for (const fs::path &root : roots)
      if (fs::exists(root / "bin/llvm-reduce"))
        return fs::absolute(root / "bin/llvm-reduce");
    const std::string needsIt = commentMarkOf(test) + "RUN: llvm-reduce --version\n" + test.text;
    const fs::path own = toolsOf(
        blame.failing.with({.files = {{test.path, FileContent{needsIt}}}}, "with llvm-reduce"));
    return fs::exists(own / "llvm-reduce") ? own / "llvm-reduce" : fs::path();
  }

  std::string commandOf(size_t side) const {
    return fmt::format("PATH={}:$PATH timeout 60 bash run.sh 2>&1", shellJoin({tools.at(side)}));
  }

  ProcessResult runOn(const std::string &text, size_t side) const {
    writeFile(folder.path() / input, text);
    return culprit::run(
        {.arguments = {"sh", "-c", commandOf(side)}, .directory = folder.path(), .isolated = true});
  }

  std::string interestingness(const std::array<ProcessResult, 2> &original) const {
    std::string script =
        fmt::format("#!/bin/sh\ncd {} && cp \"$1\" {}\n", shellJoin({folder.path()}), input);
    for (const size_t side : {1, 0})
      script += fmt::format("{{ {}; }} > {}.txt\n[ $? = {} ] || exit 1\n", commandOf(side), side,
                            original.at(side).exitCode);
    const Failure &failure = blame.failure();
    if (original[0].exitCode != original[1].exitCode) {
      // Another crash is another failure.
      for (const std::string &mark : {failure.message, failure.pass})
        if (!mark.empty() && contains(original[1].output, mark))
          script += shellJoin({"grep", "-qF", "--", mark, "1.txt"}) + " || exit 1\n";
      return script;
    }
    const auto [side, word] = tellingWord(original[0].output, original[1].output, failure);
    if (word.empty())
      return script + "! cmp -s 0.txt 1.txt\n";
    return script +
           fmt::format(
               "[ \"$(diff 0.txt 1.txt | grep -F -- {} | grep -o '^[<>]' | sort -u)\" = '{}' ]\n",
               shellJoin({word}), side);
  }

  /// "" where it fails.
  std::string shrink(const fs::path &reducer) {
    constexpr double mostSeconds = 1800;
    announce("reducing the test's input with " + reducer.string());
    writeFile(folder.path() / ("whole-" + input), test.text);
    Strings command = {reducer, "--test=" + (folder.path() / "differs.sh").string(), "-o",
                       "reduced-" + input, "whole-" + input};
    for (const RunCommand &tool : commandsOf(lines.front().text))
      for (const std::string &triple : optionValues(tool, "mtriple"))
        if (input.ends_with(".mir"))
          addOnce(command, "-mtriple=" + triple);
    // It writes each improvement, so even a run that is cut short has a result.
    complaint = culprit::run({.arguments = command,
                              .directory = folder.path(),
                              .timeoutSeconds = mostSeconds,
                              .isolated = true})
                    .complaint();
    const std::string reduced = readFile(folder.path() / ("reduced-" + input)).value_or("");
    return reduced.empty() ? "" : std::string(trim(reduced)) + "\n";
  }

  Reduction describe(const std::string &reduced, std::string &firstPass) const {
    const std::array outputs = {runOn(reduced, 0), runOn(reduced, 1)};
    Reduction reduction = {
        blame.options.results /
            fmt::format("{}-{}", digest({reduced}).substr(0, 6), baseName(test.path)),
        reduced,
        outputs[0].exitCode == outputs[1].exitCode
            ? readableDifference(outputs[0].output, outputs[1].output, "", blame.rules)
            : ""};
    writeFile(reduction.file, reduced);
    std::string header;
    for (const RunLine &line : lines)
      header += fmt::format("{}RUN: {}\n", commentMarkOf(test), line.text);
    const FirstPass first = firstDifferingPass(blame, LitTest::parse(test.path, header + reduced),
                                               static_cast<int>(lines.size()));
    firstPass = first.name.empty() ? firstPass : first.name;
    reduction.diff = first.diff.empty() ? reduction.diff : first.diff;
    return reduction;
  }

  const Blame &blame;
  const LitTest test;
  const std::string input;
  const std::vector<RunLine> lines;
  TemporaryDirectory folder;
  /// The bin folders of the passing and the failing side.
  std::array<fs::path, 2> tools;
  std::string complaint;
};

} // namespace

void reduceInput(const Blame &blame, Explained &explained) {
  std::variant<Reduction, Irreducible> result = Irreducible{"no lit test passes on one side"};
  if (blame.trials.check.hasTestFile() &&
      (blame.proof == Proof::Boundary || blame.proof == Proof::Revert))
    result = Reducer(blame).run(explained.diagnosis.value().firstPass);
  if (auto *reduction = std::get_if<Reduction>(&result))
    explained.reduction = std::move(*reduction);
  else
    explained.notes.push_back(fmt::format("The input was not reduced, because {}.",
                                          std::get<Irreducible>(result).reason));
}

} // namespace culprit
