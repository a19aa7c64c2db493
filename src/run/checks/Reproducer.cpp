// The script and the source that Clang writes when it crashes. The script is read, and never run.

#include "run/Check.h"

#include "culprit/support/Error.h"
#include "log/Invocation.h"
#include "run/TestRunner.h"
#include "text/Display.h"
#include "text/ShellWords.h"
#include <fmt/format.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace culprit {
namespace {

constexpr std::uintmax_t largestReproducer = 1 << 20;

/// The words of the script's -cc1 line, from "-cc1" on.
Strings frontEndLineOf(const fs::path &script) {
  static const Regex line(R"((?m)^[ \t]*(?:"[^"\n]*"|[^\s#"]+)[ \t]+("?-cc1"?[ \t].*))");
  std::error_code absent;
  const std::string text =
      fs::file_size(script, absent) < largestReproducer ? readFile(script).value_or("") : "";
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(
      line.search(replaceAll(replaceAll(text, "\r\n", "\n"), "\\\n", " "))[1], saver, words);
  return {words.begin(), words.end()};
}

void refuseLoading(const std::string &word, const fs::path &script) {
  if (word.starts_with("-Xclang") || mayLoadCode(word))
    throw Error(
        fmt::format("{} has the option '{}', which could load code or write elsewhere; "
                    "remove it from the script, or give the command to --run if you trust it",
                    script.string(), shorten(word, 80)));
}

/// Without any path, all that the compiler writes goes into its own folder.
Strings withoutPaths(const Strings &words, const fs::path &script, Strings &leftOut) {
  static const Regex holdsText(R"(^-(?:[DU]|main-file-name$|dwarf-debug-flags$))");
  static const Regex readsBitcode("^-mlink-(?:builtin-bitcode|bitcode-file)$");
  Strings kept;
  for (size_t index = 0; index < words.size();) {
    // An option, with the values that follow it.
    size_t end = std::min(
        index + (isIn(words[index], Strings{"-mllvm", "-D", "-U", "-target-feature"}) ? 2 : 1),
        words.size());
    while (end < words.size() && !words[end].starts_with('-'))
      ++end;
    const Strings option(words.begin() + static_cast<std::ptrdiff_t>(index),
                         words.begin() + static_cast<std::ptrdiff_t>(end));
    index = end;
    for (const std::string &word : option)
      refuseLoading(word, script);
    const bool isHarmless =
        option.size() <= 2 && (holdsText.matches(option[0]) ||
                               (readsBitcode.matches(option[0]) && option.back().starts_with('/') &&
                                fs::is_regular_file(option.back())));
    const bool hasPath = std::ranges::any_of(option, [](const std::string &word) {
      return contains(word, "/") || contains(word, "..");
    });
    if (option[0] != "-o" && (isHarmless || !hasPath))
      append(kept, option);
    else if (option[0] != "-o" && !contains(option[0], "-compilation-dir"))
      addOnce(leftOut, option[0] == "-mllvm" ? option[1].substr(0, option[1].find('='))
                                             : option[0].substr(0, option[0].find_first_of("=/")));
  }
  return kept;
}

/// The front end's options come and go, so each compiler gets only those that it knows.
RunResult runReproducer(const Check &check, const TestRunner &runner) {
  static const Regex unknown(R"(error: unknown argument:? '([^']+)')");
  for (Check known = check;;) {
    RunResult result = commandCheck.run(known, runner);
    const std::string before = known.command;
    for (const Match &option : unknown.searchAll(result.output))
      known.command =
          Regex(fmt::format(R"( {}(?: [^-\s]\S*)? -)", Regex::quote(shellJoin({option.str(1)}))))
              .replaceAll(known.command, " -");
    if (known.command == before)
      return result;
  }
}

} // namespace

const CheckKind reproducerCheck = {
    .name = "reproducer",
    .runsTest = true,
    .takesInstalledTools = true,
    .needs = [](const Check &check, const TestReader &read, const Rules &rules,
                Needs &needs) { commandCheck.needs(check, read, rules, needs); },
    .run = runReproducer};

bool isCrashReproducer(const fs::path &file) {
  // A tracker takes it only as "crash.sh.txt". A log may have a -cc1 line too.
  return (file.extension() == ".sh" || file.stem().extension() == ".sh") &&
         !frontEndLineOf(file).empty();
}

Check checkForReproducer(const fs::path &script, const fs::path &workDirectory, Strings &notices) {
  Strings words = frontEndLineOf(script);
  const std::string name(baseName(replaceAll(words.back(), "\\", "/")));
  words.pop_back();
  const fs::path beside = script.parent_path() / name;
  const auto source = readFile(fs::exists(beside) ? beside : fs::path(beside.string() + ".txt"));
  if (!source || name.starts_with('-') || name.starts_with('@'))
    throw Error(
        fmt::format("{} compiles {}, which is not beside it; put the source that Clang wrote "
                    "with it into the same folder",
                    script.string(), shorten(name, 200)));
  Strings leftOut;
  Strings command = {"clang"};
  append(command, withoutPaths(words, script, leftOut));
  append(command, {"-o", "/dev/null", name});
  if (!leftOut.empty())
    notices.push_back(fmt::format(
        "The reproducer runs without the options that name other files: {}.", join(leftOut, ", ")));
  const fs::path folder = workDirectory / "reproducers-v1" / digest({shellJoin(command), *source});
  writeFile(folder / name, *source);
  return {.kind = &reproducerCheck, .command = shellJoin(command), .directory = folder};
}

} // namespace culprit
