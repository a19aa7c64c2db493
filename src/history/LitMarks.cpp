#include "history/LitMarks.h"

#include "locate/Hints.h"
#include "model/CMakeSettings.h"

#include <array>
#include <set>

namespace culprit {
namespace {

/// Empty for "not known".
using Truth = std::optional<bool>;
using NameSet = std::set<std::string>;

Truth opposite(Truth truth) { return truth ? Truth(!*truth) : truth; }

Truth either(Truth left, Truth right) {
  if (left.value_or(false) || right.value_or(false))
    return true;
  return left && right ? Truth(false) : std::nullopt;
}

Truth both(Truth left, Truth right) { return opposite(either(opposite(left), opposite(right))); }

/// The systems that a builder's name or a triple mentions, by lit's names for them.
NameSet systemsIn(const std::string &text) {
  static const Regex words(
      R"((linux|ubuntu|debian|fedora|rhel|sles)|(\bwin(?:dows|32|64)?\b|msvc|mingw|cygwin))"
      R"(|(darwin|macos|apple)|\b(aix|zos|solaris|(?:free|net|open)bsd))");
  constexpr std::array names = {"linux", "windows", "darwin"};
  NameSet systems;
  const std::string lower = toLower(text);
  for (const Match &match : words.searchAll(lower)) {
    std::string name = match.str(names.size() + 1);
    for (size_t group = 1; group <= names.size(); ++group)
      name = match[group].empty() ? name : names.at(group - 1);
    systems.insert(name);
  }
  return systems;
}

/// The same for the families of processors. "arm" also starts "arm64", so those two are one.
NameSet processorsIn(const std::string &text, const Rules &rules) {
  NameSet families;
  for (const std::string &word : split(toLower(text), "- /"))
    if (const Backend *backend = rules.backendFor(word);
        backend != nullptr && backend->name != "AMDGPU" && backend->name != "NVPTX")
      families.insert(backend->name == "AArch64" ? "ARM" : backend->name);
  return families;
}

bool areApart(const NameSet &left, const NameSet &right) {
  return !left.empty() && !right.empty() &&
         std::ranges::none_of(left, [&](const std::string &name) { return right.contains(name); });
}

Truth hasFeature(const SweptBuilder &builder, std::string_view feature, const Rules &rules) {
  if (feature == "*" || feature == "true" || feature == "false")
    return feature != "false";
  const BotConfiguration &bot = builder.configuration;
  const std::string machine =
      join({builder.name, join(builder.tags, " "), join(bot.unmatched, " "), bot.host}, " ");
  if (consumePrefix(feature, "system-")) {
    const NameSet ours = systemsIn(machine);
    const NameSet named = systemsIn(std::string(feature));
    return ours.size() == 1 && named.size() == 1 ? Truth(ours == named) : std::nullopt;
  }
  if (!bot.known || !bot.cacheFiles.empty())
    return std::nullopt;
  if (consumePrefix(feature, "target=")) {
    const std::string ours = settingOf(bot.kept, "LLVM_DEFAULT_TARGET_TRIPLE").value_or(machine);
    const std::string start(feature.substr(0, feature.find_first_of("-{")));
    return areApart(systemsIn(ours), systemsIn(std::string(feature))) ||
                   areApart(processorsIn(ours, rules), processorsIn(start, rules))
               ? Truth(false)
               : std::nullopt;
  }
  if (const auto value = settingOf(bot.kept, "LLVM_ENABLE_ASSERTIONS");
      value && feature == "asserts")
    return isTrue(*value);
  for (const Backend &backend : rules.backends)
    if (featureOf(backend) == feature)
      return buildsBackend(bot.kept, backend.name);
  return std::nullopt;
}

/// Evaluates lit's boolean expressions.
struct Condition {
  const SweptBuilder &builder;
  const Rules &rules;
  std::vector<Match> tokens;
  size_t next = 0;
  bool isMalformed = false;

  bool take(std::string_view token) {
    const bool found = next < tokens.size() && tokens[next][0] == token;
    next += found ? 1 : 0;
    return found;
  }
  Truth operand() {
    if (take("!"))
      return opposite(operand());
    if (take("(")) {
      const Truth inner = alternatives();
      isMalformed |= !take(")");
      return inner;
    }
    isMalformed |= next == tokens.size() || tokens[next][1].empty();
    return isMalformed ? std::nullopt : hasFeature(builder, tokens[next++][1], rules);
  }
  Truth conjunction() {
    const Truth first = operand();
    return take("&&") ? both(first, conjunction()) : first;
  }
  Truth alternatives() {
    const Truth first = conjunction();
    return take("||") ? either(first, alternatives()) : first;
  }
};

} // namespace

std::optional<bool> disablesOn(const SweptBuilder &builder, std::string_view mark,
                               const Rules &rules) {
  static const Regex token(R"((\*|(?:[\w+=.-]|\{\{.+?\}\})+)|&&|\|\||\S)");
  constexpr size_t longest = 1000; // bounds the recursion
  if (mark.size() > longest)
    return std::nullopt;
  Condition condition = {builder, rules, token.searchAll(mark.substr(mark.find(':') + 1))};
  Truth disables = false;
  for (bool more = true; more; more = condition.take(",")) {
    const Truth holds = condition.alternatives();
    disables = either(disables, mark.starts_with("REQUIRES") ? opposite(holds) : holds);
  }
  return condition.isMalformed || condition.next < condition.tokens.size() ? std::nullopt
                                                                           : disables;
}

} // namespace culprit
