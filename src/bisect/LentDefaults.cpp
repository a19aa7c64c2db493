#include "bisect/LentDefaults.h"

#include "bisect/GitBisect.h"
#include "build/UserChoices.h"

namespace culprit {

std::optional<Strings> LentDefaults::of(const fs::path &build, const Strings &commits) const {
  const Repository &repository = reference.repository;
  if (fs::exists(build / "CMakeLists.txt"))
    return std::nullopt;
  // Outside a bisection, this is all that says where the cache has its defaults from.
  const fs::path origin = build / "CMakeFiles/culprit-defaults-of-v1";
  if (!fs::exists(build / "build.ninja")) {
    writeFile(origin, commits.at(0));
    return std::nullopt;
  }
  if (const auto noted = readFile(origin); !noted || !repository.tryResolve(*noted))
    writeFile(origin, reference.commit);
  Strings ends = {reference.commit};
  addOnce(ends, firstGoodCommit(repository).value_or(""));
  addOnce(ends, readFile(origin).value_or(""));
  const auto scriptsUpTo = [&](const Strings &others) {
    std::string texts;
    for (const std::string &other : others)
      texts += changedScriptsOf(repository, other, ends[0], repository.changes(other, ends[0]));
    return texts;
  };
  const std::string scripts = scriptsUpTo(ends);
  if (scripts.empty() && scriptsUpTo(commits).empty())
    return std::nullopt;

  // Every probe of one bisection gets the same answer, and only the first works it out.
  const Recipe recipe = recipeOf(UserBuild(build, repository), options, {}, reference);
  const fs::path answer = Workspace::directoryFor(context.workDirectory, repository) /
                          "build-scratch-defaults-v1" /
                          digest({recipe.identity(), options.setup, join(ends, " ")});
  if (const auto known = readFile(answer))
    return split(*known, "\n");
  Workspace workspace(context.workDirectory, repository);
  Strings defaults = defaultsIn({recipe, ends, scripts, checks}, workspace, context.rules);
  writeFile(answer, join(defaults, "\n"));
  return defaults;
}

} // namespace culprit
