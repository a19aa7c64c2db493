#include "bisect/Steps.h"

#include "build/UserChoices.h"
#include "model/CMakeSettings.h"

#include <fmt/format.h>

namespace culprit {
namespace {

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

std::vector<Failure> Recipes::failures() const {
  std::vector<Failure> all;
  std::ranges::transform(jobs, std::back_inserter(all), &Job::failure);
  return all;
}

std::vector<Needs> Recipes::needs() const {
  const Pin pin = request.pinned.value_or(Pin{request.range.bad().id});
  const auto read = [&](const std::string &test) {
    return LitTest::parse(test, pin.textOf(request.repository, test));
  };
  std::vector<Needs> all;
  all.reserve(jobs.size());
  for (const Job &job : jobs)
    all.push_back(job.check.needs(read, request.context.rules));
  return all;
}

std::string Recipes::changedScripts() const {
  const CommitRange &range = request.range;
  std::string texts;
  for (size_t position = 1; position <= range.size(); ++position)
    texts += changedScriptsOf(request.repository, range[position - 1].id, range[position].id,
                              range.changes(position));
  return texts;
}

std::optional<Recipe> Recipes::users() {
  return recipeOf(UserBuild(request.options.buildDirectory, request.context.requireRepository()),
                  request.options.build, failures(), request.badEnd());
}

std::optional<Recipe> Recipes::usersChoices() {
  const Recipe own = users().value();
  // The cache has the defaults of the commit at which it was made, which may be before the range.
  const Strings ends = {request.range.bad().id, request.range.good().id};
  Recipe recipe = leavingOut(
      defaultsIn({own, ends, changedScripts(), needs()}, workspace, request.context.rules), own);
  recipe.kind = Recipe::Kind::UsersChoices;
  recipe.description = "your build's settings, except those that only repeat a default";
  if (recipe.identity() != own.identity())
    return recipe;
  return last == nullptr ? std::optional(own) : std::nullopt;
}

std::optional<Recipe> Recipes::full() {
  return makeRecipe(request.options.build, request.origin.configuration, failures(), needs(),
                    request.badEnd(), request.context.rules);
}

std::optional<Recipe> Recipes::lean() {
  const Recipe recipe =
      leanRecipe(full().value(), needs(), request.badEnd(), request.range, request.context.rules);
  return recipe.kind == Recipe::Kind::Lean ? std::optional(recipe) : std::nullopt;
}

std::optional<Recipe> Recipes::core() {
  Recipe recipe = *last;
  Strings names;
  for (const std::string &setting : Strings(recipe.settings)) {
    const std::string name = parseSetting(setting).value_or(std::pair("", "")).first;
    if (const Setting *rule = request.context.rules.settingNamed(name);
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

Recipe Recipes::variation(Recipe::Kind kind, std::string description) const {
  Recipe recipe = *last;
  recipe.kind = kind;
  recipe.description = std::move(description);
  return recipe;
}

bool Recipes::checksText() const {
  return request.options.build.prebuilt.empty() && jobs[0].failure.kind == FailureKind::FileCheck;
}

std::optional<Recipe> Recipes::readOnlySource() {
  if (!jobs[0].check.hasTestFile() || !request.options.build.prebuilt.empty())
    return std::nullopt;
  return variation(Recipe::Kind::ReadOnlySource, "a read-only checkout");
}

std::optional<Recipe> Recipes::botsFolders() {
  const Failure &failure = jobs[0].failure;
  const std::string folder = foldersOfBot(failure, jobs[0].check.path);
  const bool showsPath = std::ranges::any_of(split(folder, "/"), [&](const std::string &name) {
    return contains(failure.actual, "/" + name);
  });
  if (!checksText() || folder.empty() || !(showsPath || contains(failure.message, "excluded")))
    return std::nullopt;
  Recipe recipe =
      variation(Recipe::Kind::BotsFolders, fmt::format("the bot's folder names ({})", folder));
  recipe.folder = folder;
  return recipe;
}

std::optional<Recipe> Recipes::botsHost() {
  const Host *host = request.context.rules.hostFor(request.origin.configuration.host);
  if (host == nullptr || last->host != nullptr || last->userBuild)
    return std::nullopt;
  if (const std::string lacking = packagesLackingFor(*host); !lacking.empty()) {
    notes.push_back(fmt::format("The bot's host, {}, was not tried; that takes 'apt install {}'.",
                                host->triple, lacking));
    return std::nullopt;
  }
  Recipe recipe = variation(Recipe::Kind::BotsHost, fmt::format("the bot's host ({}), under {}",
                                                                host->triple, host->emulator));
  recipe.host = host;
  recipe.chooseProcessor();
  return recipe;
}

std::optional<Recipe> Recipes::reverseIteration() {
  constexpr auto reverse = "LLVM_REVERSE_ITERATION";
  if (!checksText() || last->userBuild || settingOf(last->settings, reverse) ||
      !contains(request.badEnd().read("llvm/CMakeLists.txt").value_or(""), reverse))
    return std::nullopt;
  Recipe recipe =
      variation(Recipe::Kind::ReverseIteration, "hash tables that are walked in reverse");
  recipe.settings.push_back(fmt::format("-D{}=ON", reverse));
  return recipe;
}

} // namespace culprit
