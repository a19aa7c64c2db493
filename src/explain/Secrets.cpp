#include "explain/Secrets.h"

#include "ci/BotConfiguration.h"
#include "model/CMakeSettings.h"
#include "sys/Http.h"
#include "text/Display.h"
#include "text/Regex.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The word that shellJoin quoted like this.
std::string unquoted(std::string_view word) {
  return word.starts_with('\'') ? replaceAll(word.substr(1, word.size() - 2), R"('\'')", "'")
                                : std::string(word);
}

std::string variableFor(std::string_view name) {
  static const Regex other(R"(\W)");
  std::string variable = other.replaceAll(name, "_");
  std::ranges::transform(variable, variable.begin(),
                         [](char letter) { return std::toupper(letter); });
  return fmt::format("\"${{{}:?}}\"", variable);
}

/// The rules allow only switches, and names from a short list.
bool isPublicSetting(const std::string &setting, const Rules &rules) {
  static const Regex plain(
      R"(^(?:-C[\w./-]+|-D[\w:]+=(?:(?i:ON|OFF|TRUE|FALSE|[01]?)|[\w./-]*(?:clang|gcc|[cg]\+\+|lld|mold|ccache)[+\d-]*))$)");
  return plain.matches(setting) ||
         !narrowedTo({{.kind = FailureKind::Compile}}, {.kept = {setting}}, rules).kept.empty();
}

} // namespace

void withholdSecrets(Verdict &verdict, const Rules &rules) {
  static const Regex quoted(R"((?:'[^']*'|\\'|"[^"]*"|[^\s'"])+)");
  Strings words;
  Strings secrets;
  for (const Match &match : quoted.searchAll(verdict.repeat)) {
    const std::string word = unquoted(match[0]);
    const std::string option = words.empty() ? "" : words.back();
    words.push_back(match.str(0));
    if (word.ends_with(":?}\""))
      continue; // it has been withheld before
    if (std::string_view setting = word; option == "--setup" || option == "--prebuilt") {
      words.back() = variableFor(option.substr(2));
      secrets.push_back(word);
    } else if (consumePrefix(setting, "--cmake-arg=") &&
               !isPublicSetting(std::string(setting), rules)) {
      const auto [name, value] =
          parseSetting(setting).value_or(std::pair("", std::string(setting)));
      words.back() = name.empty() ? "--cmake-arg=" + variableFor("cmake-arg")
                                  : shellJoin({"--cmake-arg=-D" + name + "="}) + variableFor(name);
      secrets.push_back(value);
    } else if (isUrl(word)) {
      words.back() = shellJoin({withoutCredentials(word)});
    }
  }
  verdict.repeat = join(words, " ");
  // CMake's errors may repeat a setting. A short one would also match words that are no secret.
  constexpr size_t shortest = 6;
  std::erase_if(secrets, [](const std::string &secret) { return secret.size() < shortest; });
  for (const std::string &secret : secrets) {
    for (std::string &note : verdict.notes)
      note = replaceAll(note, secret, "...");
    for (ProbeRecord &probe : verdict.probes)
      probe.reason = replaceAll(probe.reason, secret, "...");
    verdict.noPatch = replaceAll(verdict.noPatch, secret, "...");
  }
}

} // namespace culprit
