#include "build/UserChoices.h"

#include "build/Builder.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// What is found or chosen for this machine stays, and so does what is built.
bool mayBeDefault(const std::string &entry) {
  static const Regex switches(R"(^-D[^:]*:(?:BOOL|STRING|INTERNAL)=)");
  static const Regex stays(
      R"(^-D(?:CMAKE_|LLVM_ENABLE_(?:PROJECTS|RUNTIMES):|\w*TARGETS_TO_BUILD:))");
  return switches.matches(entry) && !stays.matches(entry);
}

/// Whether the scripts work out the entry's default from other variables.
bool hasComputedDefault(const std::string &name, const std::string &scripts) {
  return Regex(fmt::format(R"((?i:dependent_option)\s*\(\s*{0}\s|)"
                           R"(\(\s*{0}\s(?:"[^"]*"|[^")])*"?\$\{{)",
                           Regex::quote(name)))
      .matches(scripts);
}

/// Configures commits in a folder of its own, to learn which entries they come to.
class DefaultsReader {
public:
  DefaultsReader(const DefaultsQuestion &question, Workspace &workspace, const Rules &rules)
      : question(question), workspace(workspace), rules(rules) {}

  /// Those of `entries` that no commit comes to when all of them are left out.
  Strings unexplained(const Strings &entries) {
    Strings rest = entries;
    declared.clear();
    for (const std::string &commit : question.commits) {
      Strings leftOut = entries;
      std::erase_if(leftOut, [&](auto &entry) { return checked.contains(entry); });
      const Strings cache = cacheAt(commit, leavingOut(leftOut, question.recipe));
      const std::set<std::string> reached(cache.begin(), cache.end());
      std::erase_if(rest, [&](auto &entry) { return reached.contains(entry); });
      for (const std::string &entry : cache) {
        declared.insert(nameOfEntry(entry));
        // The compiler's checks take most of the time, so each is run once.
        if ((entry.ends_with(":INTERNAL=1") || entry.ends_with(":INTERNAL=")) &&
            !contains(question.scripts, nameOfEntry(entry)))
          checked.insert(entry);
      }
      if (rest.empty())
        break;
    }
    return rest;
  }

  /// Whether an unexplained entry may turn out to be a default once the user's choices are given.
  bool mayFollowChoices(const std::string &entry) const {
    const std::string name = nameOfEntry(entry);
    return contains(question.scripts, name) &&
           (!declared.contains(name) || hasComputedDefault(name, question.scripts));
  }

private:
  /// Empty where it does not configure.
  Strings cacheAt(const std::string &commit, const Recipe &recipe) {
    const BuildSite site = {.source = workspace.source(),
                            .build = workspace.scratch() / "defaults",
                            .log = workspace.directory() / "logs/defaults.log",
                            .sessionFile = workspace.sessionFile(),
                            .label = "reading the defaults"};
    const Tree tree = {workspace.repository(), commit};
    const auto configures = [&](const Strings &folders) {
      fs::remove_all(site.build);
      workspace.checkOut(commit, folders);
      return Builder(site, recipe, rules).configure(tree.repository, commit, commit).kind ==
             RunResult::Kind::Passed;
    };
    return configures(foldersToCheckOut(tree, question.recipe, question.checks, rules)) ||
                   (workspace.omitsFiles() && configures({}))
               ? cacheOf(site.build)
               : Strings();
  }

  const DefaultsQuestion &question;
  Workspace &workspace;
  const Rules &rules;
  std::set<std::string> declared;
  std::set<std::string> checked;
};

} // namespace

std::string changedScriptsOf(const Repository &repository, const std::string &before,
                             const std::string &after, const std::vector<FileChange> &changes) {
  static const Regex sourceName(R"([\w./+-]+\.(?:cpp|c|h|td)\b|\s+)");
  std::string texts;
  for (const FileChange &change : changes) {
    if (isSourceFile(change.path) || isDocumentation(change.path) || isPlainTest(change.path))
      continue;
    const std::string older = repository.read(before, change.path).value_or("");
    const std::string newer = repository.read(after, change.path).value_or("");
    if (sourceName.replaceAll(older, "") != sourceName.replaceAll(newer, ""))
      texts += older + newer;
  }
  return texts;
}

Strings defaultsIn(const DefaultsQuestion &question, Workspace &workspace, const Rules &rules) {
  DefaultsReader reader(question, workspace, rules);
  Strings defaults;
  std::ranges::copy_if(question.recipe.userBuild->cache, std::back_inserter(defaults),
                       mayBeDefault);
  // A choice may bring further options, or change their defaults.
  for (Strings rest = reader.unexplained(defaults); !rest.empty();
       rest = reader.unexplained(defaults)) {
    Strings chosen = rest;
    std::erase_if(chosen, [&](auto &entry) { return reader.mayFollowChoices(entry); });
    std::erase_if(defaults,
                  [&](auto &entry) { return isIn(entry, chosen.empty() ? rest : chosen); });
    if (defaults.empty())
      break;
  }
  return defaults;
}

Recipe leavingOut(const Strings &entries, Recipe recipe) {
  UserBuild user = *recipe.userBuild;
  const std::set<std::string> leftOut(entries.begin(), entries.end());
  std::erase_if(user.cache, [&](auto &entry) { return leftOut.contains(entry); });
  recipe.takeSettingsOf(std::move(user));
  return recipe;
}

} // namespace culprit
