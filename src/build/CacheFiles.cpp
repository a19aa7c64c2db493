#include "build/Recipe.h"

#include "model/CMakeSettings.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The longest end of the bot's path that is a CMake file of the tree, or "".
std::string cacheFileIn(const Tree &tree, const std::string &spelled) {
  const Strings parts = split(spelled, "/");
  for (auto first = parts.begin(); first != parts.end() && spelled.ends_with(".cmake"); ++first)
    if (std::string path = join(Strings(first, parts.end()), "/"); tree.read(path))
      return path;
  return "";
}

} // namespace

void readCacheFiles(const Tree &tree, const Rules &rules, BotConfiguration &bot, Recipe &recipe) {
  // What is indented stands under a condition.
  static const Regex plainSet(R"re((?m)^set\(\s*([\w-]+)\s+(?:"([^"$]*)"|([^\s"$]+))\s+CACHE\b)re");
  for (const std::string &spelled : bot.cacheFiles) {
    const std::string path = cacheFileIn(tree, spelled);
    if (path.empty()) {
      recipe.notices.push_back(fmt::format(
          "The bot's cache file {} is not in the tree, so its settings are missing.", spelled));
      continue;
    }
    recipe.cacheFiles.push_back(path);
    const std::string text = tree.read(path).value();
    for (const Match &match : plainSet.searchAll(text)) {
      const std::string value = match.str(2) + match.str(3);
      if (const Setting *rule = rules.settingNamed(match[1]);
          rule != nullptr && (rule->eachWord || rule->value.matches(value)) &&
          !settingOf(bot.kept, match[1])) {
        bot.kept.push_back(fmt::format("-D{}={}", match[1], value));
        recipe.fromCacheFiles.push_back(bot.kept.back());
      }
    }
  }
}

} // namespace culprit
