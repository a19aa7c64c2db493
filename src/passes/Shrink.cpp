#include "passes/Shrink.h"

#include "git/Patch.h"
#include "locate/LitTest.h"
#include "run/Lit.h"
#include "run/Numbers.h"
#include "sys/Progress.h"
#include "sys/Subprogram.h"
#include "text/Display.h"
#include "text/Json.h"
#include <fmt/format.h>

namespace culprit {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeptChange, measure, function, change, rules)

namespace {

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

std::string commandOfSide(const fs::path &tools) {
  return fmt::format("PATH={}:$PATH timeout 60 bash run.sh 2>&1", shellJoin({tools}));
}

/// The lines of a script that succeeds where the input in the current folder is still of interest.
std::string conditionFor(const Reducible &subject, const std::array<ProcessResult, 2> &original,
                         const fs::path &folder) {
  if (subject.number) {
    writeFile(folder / "change.json", nlohmann::json(*subject.number).dump());
    Strings command = subprogram("keeps-change");
    append(command,
           {"change.json", commandOfSide(subject.tools[0]), commandOfSide(subject.tools[1])});
    return shellJoin(command) + "\n";
  }
  std::string script;
  for (const size_t side : {1, 0})
    script += fmt::format("{{ {}; }} > {}.txt\n[ $? = {} ] || exit 1\n",
                          commandOfSide(subject.tools.at(side)), side, original.at(side).exitCode);
  if (original[0].exitCode != 0 || original[1].exitCode != 0) {
    // Another crash is another failure.
    for (const std::string &mark : {subject.failure.message, subject.failure.pass})
      if (!mark.empty() && contains(original[1].output, mark))
        script += shellJoin({"grep", "-qF", "--", mark, "1.txt"}) + " || exit 1\n";
    return script;
  }
  const auto [side, word] = tellingWord(original[0].output, original[1].output, subject.failure);
  if (word.empty())
    return script + "! cmp -s 0.txt 1.txt\n";
  return script +
         fmt::format(
             "[ \"$(diff 0.txt 1.txt | grep -F -- {} | grep -o '^[<>]' | sort -u)\" = '{}' ]\n",
             shellJoin({word}), side);
}

std::optional<double> numberOfRun(const std::string &command, const KeptChange &wanted,
                                  const Rules &rules) {
  Strings counted = subprogram("resources");
  append(counted, {"resources.json", "sh", "-c", command});
  const ProcessResult process = run({.arguments = counted});
  if (!process.succeeded())
    return std::nullopt;
  return RunResult{.numbers = isResource(wanted.measure)
                                  ? numbersOf(readResources("resources.json"), wanted.measure)
                                  : numbersIn({process.output}, wanted.measure, rules)}
      .number(wanted.measure, wanted.function);
}

} // namespace

ProcessResult Reducible::runOn(const std::string &input, size_t side) const {
  const TemporaryDirectory folder;
  writeFile(folder.path() / "run.sh", script);
  writeFile(folder.path() / ("input" + extension), input);
  return run({.arguments = {"sh", "-c", commandOfSide(tools.at(side))},
              .directory = folder.path(),
              .isolated = true});
}

std::variant<std::string, Irreducible> shrink(const Reducible &subject, const fs::path &reducer) {
  constexpr double mostSeconds = 1800;
  if (reducer.empty() || subject.tools[0].empty() || subject.tools[1].empty())
    return Irreducible{"llvm-reduce, or the tools of one side, could not be had"};
  const std::array original = {subject.runOn(subject.text, 0), subject.runOn(subject.text, 1)};
  if (!subject.number && original[0].output == original[1].output && original[0].succeeded() &&
      original[1].succeeded())
    return Irreducible{"both sides print the same for it"};
  const TemporaryDirectory temporary;
  const fs::path &folder = temporary.path();
  const std::string input = "input" + subject.extension;
  writeFile(folder / "run.sh", subject.script);
  writeFile(folder / ("whole-" + input), subject.text);
  writeFile(folder / "differs.sh",
            fmt::format("#!/bin/sh\ncd {} && cp \"$1\" {}\n{}", shellJoin({folder}), input,
                        conditionFor(subject, original, folder)));
  fs::permissions(folder / "differs.sh", fs::perms::owner_all);
  if (subject.number &&
      !run({.arguments = {folder / "differs.sh", "whole-" + input}, .isolated = true}).succeeded())
    return Irreducible{"the number does not change as much when opt or llc runs on it alone"};

  announce("reducing the input with " + reducer.string());
  Strings command = {reducer, "--test=" + (folder / "differs.sh").string(), "-o",
                     "reduced-" + input, "whole-" + input};
  for (const RunCommand &tool : commandsOf(replaceAll(subject.script, "\n", ";")))
    for (const std::string &triple : optionValues(tool, "mtriple"))
      addOnce(command, subject.extension == ".mir" ? "-mtriple=" + triple : "");
  // It writes each improvement, so even a run that is cut short has a result.
  const ProcessResult process = run(
      {.arguments = command, .directory = folder, .timeoutSeconds = mostSeconds, .isolated = true});
  const std::string reduced = readFile(folder / ("reduced-" + input)).value_or("");
  if (reduced.empty())
    return Irreducible{"llvm-reduce failed: " + process.complaint()};
  return std::string(trim(reduced)) + "\n";
}

fs::path findReducer(const std::vector<fs::path> &folders, const std::string &major) {
  std::vector<fs::path> places = folders;
  for (const fs::path &root : installedLlvmRoots())
    if (major.empty() || root.filename() == "llvm-" + major)
      places.push_back(root / "bin");
  for (const fs::path &place : places)
    if (!place.empty() && fs::exists(place / "llvm-reduce"))
      return fs::absolute(place / "llvm-reduce");
  return {};
}

int keepsChange(const Strings &arguments) {
  const auto wanted = nlohmann::json::parse(readFile(arguments.at(0)).value()).get<KeptChange>();
  const Rules rules = Rules::load({wanted.rules.begin(), wanted.rules.end()});
  // One slow run must not pass for the change, or the input would shrink to nothing.
  for (int runs = isResource(wanted.measure) ? 3 : 1; runs > 0; --runs) {
    const auto after = numberOfRun(arguments.at(2), wanted, rules);
    const auto before = after ? numberOfRun(arguments.at(1), wanted, rules) : std::nullopt;
    if (!before || (*after - *before) / wanted.change < 0.5)
      return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}

} // namespace culprit
