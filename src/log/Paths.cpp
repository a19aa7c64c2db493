#include "log/Paths.h"

#include "text/ShellWords.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

/// The folder above a checkout is often called "llvm" too, so a project's name counts only when
/// something that projects contain comes next.
bool startsProject(const Project &project, std::string_view next) {
  constexpr std::array<std::string_view, 13> usual = {
      "lib",      "include", "test",       "tools",    "unittests", "utils",         "cmake",
      "examples", "docs",    "benchmarks", "bindings", "runtimes",  "CMakeLists.txt"};
  return isIn(next, usual) || std::ranges::any_of(project.sources, [&](const std::string &source) {
           return isUnder(source, next);
         });
}

std::string pathFromProject(const std::string &normal, const LogContext &context) {
  const Strings parts = split(normal, "/");
  const auto from = [&](size_t first) {
    return join(Strings(parts.begin() + static_cast<std::ptrdiff_t>(first), parts.end()), "/");
  };
  for (size_t next = parts.size(); next-- > 1;)
    if (const Project *project = context.rules.projectNamed(parts[next - 1]);
        project != nullptr && startsProject(*project, parts[next]))
      return from(next - 1);
  for (size_t next = parts.size(); next-- > 1;)
    if ((parts[next - 1].ends_with("llvm-project") || parts[next - 1] == "llvm.src") &&
        (context.rules.projectNamed(parts[next]) != nullptr || parts[next] == "cmake" ||
         parts[next] == "third-party" || parts[next] == "runtimes"))
      return from(next);
  return "";
}

/// A path at the start of a line has whatever prefix the line has, or Markdown's backtick.
std::string barePath(std::string_view path) {
  path = trim(path);
  if (const size_t start = path.rfind(" /"); start != std::string_view::npos)
    path.remove_prefix(start + 1);
  // A relative path may have a space, but several words before it are a sentence.
  static const Regex afterWords(R"(^(?:.*: |[^/\\<]* [^/\\]* |[^/\\]* ([A-Za-z]:|\.\.?/)))");
  const Match words = afterWords.search(path);
  path.remove_prefix(words[0].size() - words[1].size());
  consumePrefix(path, "`");
  return normalPath(path);
}

} // namespace

std::string pathInRepository(std::string_view path, const LogContext &context) {
  const std::string normal = barePath(path);
  if (!context.sourceRoot.empty() && normal.starts_with(context.sourceRoot + "/"))
    return normal.substr(context.sourceRoot.size() + 1);
  for (const auto &[pattern, becomes] : context.rules.paths)
    if (pattern.matches(normal))
      if (std::string inside = pathFromProject(pattern.replaceAll(normal, becomes), context);
          !inside.empty())
        return inside;
  return pathFromProject(normal, context);
}

std::string bestPath(std::string_view path, const LogContext &context) {
  const std::string inside = pathInRepository(path, context);
  return inside.empty() ? barePath(path) : inside;
}

std::string testNameOf(std::string_view path, const Rules &rules) {
  const Suite *suite = rules.suiteOf(path);
  if (suite == nullptr || suite->unit || path.size() <= suite->directory.size())
    return "";
  return fmt::format("{} :: {}", suite->name, path.substr(suite->directory.size() + 1));
}

std::string testNameFromJUnit(std::string_view name) {
  const size_t dot = name.find('.');
  if (dot == std::string_view::npos || dot > name.find('/'))
    return std::string(name);
  const std::string_view suite = name.substr(0, dot);
  std::string_view path = name.substr(dot + 1);
  // A test at the suite's root has the suite's name as its folder.
  if (dirName(path) == suite)
    path = baseName(path);
  // lit puts "./" before a unit test's program.
  return replaceAll(replaceAll(fmt::format("{} :: {}", suite, path), "/_/", "/./"), ":: _/",
                    ":: ./");
}

std::string restoreDots(const std::string &test, const Strings &output) {
  const size_t separator = test.rfind(" :: ");
  if (separator == std::string::npos || !contains(dirName(test), "_") || test.size() > 1000)
    return test;
  const std::string path = test.substr(separator + 4);
  const Regex spelt(replaceAll(replaceAll(Regex::quote(path), "_", "[._]"), "\\/", R"([/\\])"));
  for (const std::string &line : output)
    if (const Match match = spelt.search(line))
      return test.substr(0, separator + 4) + replaceAll(match[0], "\\", "/");
  return test;
}

std::string stableText(std::string_view text) {
  static const Regex quotes("\xE2\x80[\x98\x99]|`");
  static const Regex addresses(R"(\b0x[0-9a-fA-F]{9,}\b)");
  static const Regex positions(R"((\.\w+):\d+(?::\d+)?)");
  // List archives write " at " for "@".
  static const Regex noise(R"((?:^|\s)at\s|[\s@]+)");
  std::string stable = quotes.replaceAll(text, "'");
  stable = withoutFolders(stable);
  stable = addresses.replaceAll(stable, "0x");
  stable = positions.replaceAll(stable, "\\1");
  stable = noise.replaceAll(replaceAll(stable, ".exe", ""), " ");
  std::erase_if(stable, [](char c) { return c < ' ' || c > '~'; });
  constexpr size_t longest = 300;
  return join(split(stable, " "), " ").substr(0, longest);
}

std::string stableShape(std::string_view text) {
  static const Regex numbers(R"(\b0x[0-9a-fA-F]*|\d+)");
  return numbers.replaceAll(stableText(text), "N");
}

std::string qualifiedName(std::string_view symbol) {
  static const Regex ignored(
      R"(\(anonymous namespace\)::|`anonymous namespace'::|\[abi:\w+\]|__declspec\(\w+\))");
  static const Regex table(R"(^(?:vtable|typeinfo|typeinfo name|VTT) for )");
  std::string name;
  int depth = 0;
  for (const char c : table.replaceAll(ignored.replaceAll(symbol, ""), "")) {
    if (name.ends_with("operator") || (c == '(' && depth == 0))
      break;
    if (c == '<')
      ++depth;
    else if (c == '>')
      --depth;
    else if (depth == 0)
      name += c;
  }
  const Strings words = split(name, " *&");
  return words.empty() ? "" : words.back();
}

} // namespace culprit
