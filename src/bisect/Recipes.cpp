#include "bisect/Recipes.h"

#include "build/Builder.h"
#include "build/CrossBuild.h"
#include "build/Lean.h"
#include "model/CMakeSettings.h"
#include "text/Regex.h"

#include <fmt/format.h>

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

/// The text, before and after, of each file that CMake may read and that the range changes in more
/// than its list of sources.
std::string changedScripts(const Repository &repository, const CommitRange &range) {
  static const Regex sourceName(R"([\w./+-]+\.(?:cpp|c|h|td)\b|\s+)");
  std::string texts;
  for (size_t position = 1; position <= range.size(); ++position) {
    for (const FileChange &change : range.changes(position)) {
      if (isSourceFile(change.path) || isDocumentation(change.path) || isPlainTest(change.path))
        continue;
      const std::string before = repository.read(range[position - 1].id, change.path).value_or("");
      const std::string after = repository.read(range[position].id, change.path).value_or("");
      if (sourceName.replaceAll(before, "") != sourceName.replaceAll(after, ""))
        texts += before + after;
    }
  }
  return texts;
}

std::optional<Recipe> withoutOptional(Recipe recipe, const Rules &rules) {
  Strings names;
  for (const std::string &setting : Strings(recipe.settings)) {
    const std::string name = parseSetting(setting).value_or(std::pair("", "")).first;
    if (const Setting *rule = rules.settingNamed(name);
        rule != nullptr && rule->optional && !isIn(setting, recipe.options.cmakeArguments) &&
        !isIn(setting, recipe.fromCacheFiles)) {
      std::erase(recipe.settings, setting);
      names.push_back(name);
    }
  }
  recipe.kind = Recipe::Kind::Core;
  recipe.description = "the bot's configuration, except " + join(names, ", ");
  return names.empty() ? std::nullopt : std::optional(recipe);
}

/// The folders above the bot's checkout and its build, as one path of plain names.
std::string foldersOfBot(const Failure &failure, const std::string &test) {
  static const Regex plain(R"(^\w[\w.+-]*$)");
  const Regex above(fmt::format(R"((/[^\s'"=]*?)/(?:{}|bin/|test/))", Regex::quote(test)));
  const std::string command = replaceAll(failure.command, "\\", "/");
  Strings paths;
  for (const Match &match : above.searchAll(command))
    if (!match[1].starts_with("/usr"))
      addOnce(paths, match[1]);
  Strings names = split(join(paths, ""), "/");
  std::erase_if(names, [](const std::string &name) { return !plain.matches(name); });
  return join(names, "/").substr(0, 400);
}

} // namespace

Recipe Recipes::full() const {
  return makeRecipe(options, bot, failuresOf(jobs), checksOf(jobs), badEnd, context.rules, pinned);
}

Recipe Recipes::lean() const {
  return leanRecipe(full(), checkedTests(checksOf(jobs), badEnd, pinned), badEnd, range,
                    context.rules);
}

Recipe Recipes::first(bool dryRun) const {
  if (buildDirectory.empty())
    return lean();
  const Recipe users = recipeOf(UserBuild(buildDirectory, context.requireRepository()), options,
                                failuresOf(jobs), badEnd);
  // A cache gives every commit the defaults of one, and so moves the blame for changing them.
  return dryRun || changedScripts(badEnd.repository, range).empty()
             ? users
             : withOwnDefaults(users).value_or(users);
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
  const std::string scripts = changedScripts(badEnd.repository, range);
  Strings defaults;
  const auto isOpen = [&](const std::string &entry) {
    return mayBeDefault(entry) && !isIn(entry, defaults) &&
           contains(scripts, parseSetting(entry).value_or(std::pair("", "")).first);
  };
  // The cache has the defaults of the commit at which it was made, which may be before the range.
  for (const Tree &end : {badEnd, Tree{badEnd.repository, range.good().id}}) {
    fs::remove_all(site.build);
    workspace.checkOut(end.commit, foldersToCheckOut(end, users, checksOf(jobs), context.rules));
    if (Builder(site, bare, context.rules)
            .configure(workspace.repository(), end.commit, end.commit)
            .kind == RunResult::Kind::Passed)
      append(defaults, cacheOf(site.build));
    if (std::ranges::none_of(users.userBuild->cache, isOpen))
      break;
  }
  Recipe recipe =
      without([&](auto &entry) { return mayBeDefault(entry) && isIn(entry, defaults); });
  recipe.kind = Recipe::Kind::UsersChoices;
  recipe.description = "your build's settings, except those that only repeat a default";
  return recipe.identity() == users.identity() ? std::nullopt : std::optional(recipe);
}

std::vector<Recipe> Recipes::variationsOf(const Recipe &last, const Job &job,
                                          Strings &notes) const {
  using Kind = Recipe::Kind;
  const Failure &failure = job.finding->failure;
  std::vector<Recipe> all;
  const auto add = [&](Kind kind, std::string description) -> Recipe & {
    Recipe &recipe = all.emplace_back(last);
    recipe.kind = kind;
    recipe.description = std::move(description);
    return recipe;
  };
  const bool isLit = job.check.kind == Check::Kind::LitTest && options.prebuilt.empty();
  const bool checksText = isLit && failure.kind == FailureKind::FileCheck;
  // Without a log, nothing says that there is a failure to be found.
  if (failure.kind == FailureKind::Unknown && !bot.known && bot.host.empty())
    return all;
  if (isLit)
    add(Kind::ReadOnlySource, "a read-only checkout");
  const std::string folder = foldersOfBot(failure, job.check.path);
  const bool showsPath = std::ranges::any_of(split(folder, "/"), [&](const std::string &name) {
    return contains(failure.actual, "/" + name);
  });
  if (checksText && !folder.empty() && (showsPath || contains(failure.message, "excluded")))
    add(Kind::BotsFolders, fmt::format("the bot's folder names ({})", folder)).folder = folder;
  if (last.userBuild)
    return all;
  if (const Host *host = last.host == nullptr ? context.rules.hostFor(bot.host) : nullptr) {
    if (const std::string lacking = packagesLackingFor(*host); !lacking.empty()) {
      notes.push_back(fmt::format("The bot's host, {}, was not tried; that takes 'apt install {}'.",
                                  host->triple, lacking));
    } else {
      Recipe &cross = add(Kind::BotsHost, fmt::format("the bot's host ({}), under {}", host->triple,
                                                      host->emulator));
      cross.host = host;
      cross.chooseProcessor();
    }
  }
  constexpr auto reverse = "LLVM_REVERSE_ITERATION";
  if (checksText && !settingOf(last.settings, reverse) &&
      contains(badEnd.read("llvm/CMakeLists.txt").value_or(""), reverse))
    add(Kind::ReverseIteration, "hash tables that are walked in reverse")
        .settings.push_back(fmt::format("-D{}=ON", reverse));
  return all;
}

std::optional<Recipe> Recipes::after(const Recipe &last, const Verdict &verdict) const {
  // A missing back end that is culprit's own doing is no finding.
  const bool lacksBackend = verdict.diagnosis && verdict.diagnosis->cause == Cause::MissingRequires;
  if (verdict.status == Status::Interrupted || last.kind >= Recipe::Kind::Core)
    return std::nullopt;
  if (last.kind == Recipe::Kind::Full)
    return verdict.status == Status::NotReproduced && !verdict.probes.empty() &&
                   verdict.probes[0].outcome == Outcome::Untestable
               ? withoutOptional(last, context.rules)
               : std::nullopt;
  if (last.kind == Recipe::Kind::Lean)
    return (verdict.guiltyCommit() == nullptr && !verdict.revertedBy) || lacksBackend
               ? std::optional(full())
               : std::nullopt;
  if (verdict.status == Status::NotReproduced && bot.known)
    return lean();
  // Before the range, too, a commit may have changed a default.
  const CommitSummary *guilty = verdict.guiltyCommit();
  return last.kind == Recipe::Kind::Users &&
                 (guilty == nullptr ? verdict.status == Status::AlreadyFailing
                                    : range.positionOf(guilty->id).value_or(0) == 0)
             ? withOwnDefaults(last)
             : std::nullopt;
}

} // namespace culprit
