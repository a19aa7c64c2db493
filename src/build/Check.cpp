#include "build/Check.h"

#include "log/Paths.h"
#include "sys/Files.h"

namespace culprit {
namespace {

std::optional<Check> unitTestCheck(const Failure &failure, const Rules &rules) {
  static const Regex name(R"(^(.*) :: (?:(.*)/)?\./([^/]+?)(?:\.exe)?(?:/(.*))?$)");
  static const Regex shard(R"(^\d+/\d+$)");
  const std::string litName =
      contains(failure.test, " :: ") ? failure.test : testNameFromJUnit(failure.test);
  const Match match = name.search(litName);
  if (!match)
    return std::nullopt;
  std::string filter = failure.unitTest;
  if (filter.empty() && !shard.matches(match[4]))
    filter = match[4];
  // lit writes '/' for the dot between a suite and its case; Google Test's '?' matches both.
  filter = contains(filter, ".") ? filter : replaceAll(filter, "/", "?");
  const Suite *suite = rules.suiteNamed(match[1]);
  return Check{Check::Kind::UnitTest, joinPath(suite != nullptr ? suite->directory : "", match[2]),
               match.str(3), filter.empty() ? "*" : filter};
}

/// This host's name for an output that a Windows or macOS bot built.
std::string localTarget(std::string_view target) {
  if (consumeSuffix(target, ".obj"))
    return std::string(target) + ".o";
  consumeSuffix(target, ".exe");
  // A log is other people's text, and this becomes an argument of Ninja's.
  return target.starts_with('-') ? "" : std::string(target);
}

} // namespace

LitTest Check::asLitTest() const {
  constexpr std::uintmax_t largestScript = 1 << 16;
  LitTest test = {.text = command, .commands = commandsOf(command)};
  for (const std::string &word : split(command, " \t\n;|&'\"")) {
    std::error_code absent;
    const fs::path path = fs::path(directory) / word;
    const std::string text =
        fs::file_size(path, absent) < largestScript ? readFile(path).value_or("") : "";
    if (!word.ends_with(".sh") && !text.starts_with("#!"))
      continue;
    for (const std::string &line : split(replaceAll(text, "\\\n", " "), "\n"))
      if (!trim(line).starts_with('#')) {
        test.text += "\n" + line;
        std::ranges::move(commandsOf(line), std::back_inserter(test.commands));
      }
  }
  return test;
}

Check checkForCommand(const std::string &command) {
  return {.kind = Check::Kind::Command, .command = command, .directory = fs::current_path()};
}

std::optional<Check> checkFor(const Failure &failure, const Tree *tree, const Rules &rules) {
  if (failure.kind == FailureKind::Infra)
    return std::nullopt;
  if (failure.kind == FailureKind::Configure)
    return Check{Check::Kind::Configure};
  if (failure.isBuildFailure())
    return Check{Check::Kind::Build, failure.file, localTarget(failure.target)};
  if (failure.test.empty())
    return std::nullopt;
  std::string path = tree != nullptr ? findTest(*tree, rules, failure.test) : "";
  if (auto unit = path.empty() ? unitTestCheck(failure, rules) : std::nullopt)
    return unit;
  if (path.empty())
    path = contains(failure.test, " :: ") ? usualPathOf(failure.test, rules)
                                          : normalPath(failure.test);
  if (path.empty() || path.starts_with("..") || path.starts_with('/'))
    return std::nullopt;
  return Check{Check::Kind::LitTest, path};
}

} // namespace culprit
