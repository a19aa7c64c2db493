#include "bisect/Recipes.h"

#include "build/Builder.h"
#include "build/Lean.h"
#include "text/Regex.h"

namespace culprit {
namespace {

std::vector<Check> checksOf(const std::vector<Job> &jobs) {
  std::vector<Check> checks;
  for (const Job &job : withAlike(jobs))
    checks.push_back(job.check);
  return checks;
}

std::vector<Failure> failuresOf(const std::vector<Job> &jobs) {
  std::vector<Failure> failures;
  for (const Job &job : withAlike(jobs))
    failures.push_back(job.finding->failure);
  return failures;
}

bool mayChangeDefaults(const CommitRange &range) {
  for (size_t position = 1; position <= range.size(); ++position)
    for (const FileChange &change : range.changes(position))
      if (!isSourceFile(change.path) && !isDocumentation(change.path) && !isPlainTest(change.path))
        return true;
  return false;
}

} // namespace

Recipe Recipes::full() const {
  return makeRecipe(options, bot, failuresOf(jobs), checksOf(jobs), badEnd, context.rules, pinned);
}

Recipe Recipes::lean() const {
  return leanRecipe(full(), checkedTests(checksOf(jobs), badEnd, pinned), badEnd, range,
                    context.rules);
}

Recipe Recipes::first() const {
  if (buildDirectory.empty())
    return lean();
  return recipeOf(UserBuild(buildDirectory, context.requireRepository()), options, failuresOf(jobs),
                  badEnd);
}

std::optional<Recipe> Recipes::withOwnDefaults(const Recipe &users) const {
  // What is found or chosen for this machine stays, and so does what is built.
  static const Regex switches(R"(^-D[^:]*:(?:BOOL|STRING|INTERNAL)=)");
  static const Regex stays(
      R"(^-D(?:CMAKE_|LLVM_ENABLE_(?:PROJECTS|RUNTIMES):|\w*TARGETS_TO_BUILD:))");
  const auto mayBeDefault = [](auto &entry) {
    return switches.matches(entry) && !stays.matches(entry);
  };
  const auto without = [&](const auto &isLeftOut) {
    UserBuild user = *users.userBuild;
    std::erase_if(user.cache, isLeftOut);
    return recipeOf(std::move(user), options, failuresOf(jobs), badEnd);
  };
  const Recipe bare = without(mayBeDefault);
  const BuildSite site = {.source = workspace.source(),
                          .build = workspace.scratch() / "defaults",
                          .log = workspace.directory() / "logs/defaults.log",
                          .sessionFile = workspace.sessionFile(),
                          .label = "reading the defaults"};
  fs::remove_all(site.build);
  workspace.checkOut(badEnd.commit,
                     foldersToCheckOut(badEnd, users, checksOf(jobs), context.rules));
  if (Builder(site, bare, context.rules)
          .configure(workspace.repository(), badEnd.commit, badEnd.commit)
          .kind != RunResult::Kind::Passed)
    return std::nullopt;
  const Strings defaults = cacheOf(site.build);
  Recipe recipe =
      without([&](auto &entry) { return mayBeDefault(entry) && isIn(entry, defaults); });
  recipe.kind = Recipe::Kind::UsersChoices;
  recipe.description = "your build's settings, except those that only repeat a default";
  return recipe.identity() == users.identity() ? std::nullopt : std::optional(recipe);
}

std::optional<Recipe> Recipes::after(const Recipe &last, const Verdict &verdict) const {
  // A missing back end that is culprit's own doing is no finding.
  const bool lacksBackend = verdict.diagnosis && verdict.diagnosis->cause == Cause::MissingRequires;
  if (verdict.status == Status::Interrupted || last.kind == Recipe::Kind::Full)
    return std::nullopt;
  if (last.kind == Recipe::Kind::Lean)
    return verdict.status != Status::Found || lacksBackend ? std::optional(full()) : std::nullopt;
  if (verdict.status == Status::NotReproduced && bot.known)
    return lean();
  // A cache hides the commit that changed one of its defaults.
  const bool failsEverywhere =
      verdict.status == Status::AlreadyFailing || verdict.status == Status::Ambiguous;
  return last.kind == Recipe::Kind::Users && failsEverywhere && mayChangeDefaults(range)
             ? withOwnDefaults(last)
             : std::nullopt;
}

} // namespace culprit
