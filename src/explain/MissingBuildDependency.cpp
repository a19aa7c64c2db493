#include "explain/Causes.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The CMake target that makes a generated file: the first that is declared after its name.
std::string generatorOf(std::string_view file, const Tree &tree) {
  const std::string name = Regex::quote(baseName(file));
  const Regex target(fmt::format(
      R"(add_custom_target\(\s*([\w.-]+)[^)]*{0}|{0}(?s:.*?)add_\w*(?:tablegen|custom)_target\(\s*([\w.-]+))",
      name));
  const auto lists =
      tree.repository.tryGit({"grep", "-lF", "-e", std::string(baseName(file)), tree.commit, "--",
                              "CMakeLists.txt", "*/CMakeLists.txt"});
  for (const std::string &line : split(lists.value_or(""), "\n")) {
    const std::string text = tree.read(line.substr(line.find(':') + 1)).value_or("");
    if (const Match match = target.search(text))
      return std::string(match.firstGroup());
  }
  return "";
}

Remedy addDependency(const Blame &blame, const std::string &user, const std::string &generator) {
  const Tree tree = {blame.repository(), blame.trials.range.bad().id};
  const std::string_view folder = dirName(blame.trials.check.path);
  // The object's path in the build ends as the path of its list file does.
  const std::string &object = blame.trials.check.target;
  for (const std::string &list :
       {joinPath(blame.recipe.sourceDirectory, object.substr(0, object.find("CMakeFiles/"))),
        std::string(folder)}) {
    const std::string path = normalPath(joinPath(list, "CMakeLists.txt"));
    if (auto file = contentAt(tree.repository, tree.commit, path); file && !generator.empty()) {
      file->text += fmt::format("\nadd_dependencies({} {})\n", user, generator);
      return prove(blame, blame.badEnd(), {.files = {{path, file}}}, "that dependency");
    }
  }
  return {{}, "No CMakeLists.txt plainly names the target that generates the file."};
}

} // namespace

std::optional<SettledCause> checkMissingBuildDependency(const Blame &blame) {
  static const Regex owner(R"(CMakeFiles/([^/]+)\.dir/)");
  const std::string &file = blame.recipe.missingFile;
  const std::string user = owner.search(blame.trials.check.target).str(1);
  Trial after = blame.failing;
  after.check.generatesFirst = true;
  after.experiment = "after generating " + file;
  if (file.empty() || user.empty() || blame.experiment.observe(after).outcome != Outcome::Good)
    return std::nullopt;
  const std::string generator =
      generatorOf(file, {blame.repository(), blame.trials.range.bad().id});
  return SettledCause{
      {Cause::MissingBuildDependency,
       fmt::format("{} does not build alone in a fresh folder, and builds once {} is generated. So "
                   "only builds that happen to run in that order fail.",
                   user, file),
       fmt::format("Make {} depend on {}.", user,
                   generator.empty() ? "the target that generates " + file : generator)},
      [&blame, user, generator] { return addDependency(blame, user, generator); }};
}

} // namespace culprit
