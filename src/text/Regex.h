#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
} // namespace re2

namespace culprit {

/// The groups of one match. They point into the searched text.
class Match {
public:
  Match() = default;
  explicit Match(std::vector<std::string_view> groups) : groups(std::move(groups)) {}

  explicit operator bool() const { return !groups.empty(); }
  /// Empty where the group, or the whole pattern, did not match.
  std::string_view operator[](size_t group) const {
    return group < groups.size() ? groups[group] : std::string_view();
  }
  std::string str(size_t group) const { return std::string((*this)[group]); }
  int number(size_t group) const;
  /// The first non-empty group after the whole match, for patterns with alternatives.
  std::string_view firstGroup() const;

private:
  std::vector<std::string_view> groups;
};

/// An RE2 pattern over bytes, so that damaged UTF-8 still matches.
class Regex {
public:
  /// Throws Error for an invalid pattern.
  explicit Regex(std::string_view pattern);

  bool matches(std::string_view text) const;
  Match search(std::string_view text, size_t from = 0) const;
  std::vector<Match> searchAll(std::string_view text) const;
  /// `replacement` may use \1 to \9.
  std::string replaceAll(std::string_view text, std::string_view replacement) const;

  static std::string quote(std::string_view literal);

private:
  std::shared_ptr<const re2::RE2> compiled;
};

} // namespace culprit
