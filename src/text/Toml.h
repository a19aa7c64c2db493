#pragma once

#include "text/Regex.h"
#include "text/Text.h"

#include <functional>
#include <optional>

namespace culprit {

/// Reads one TOML table. Every error names the file and line, and so does a key that nobody
/// asks for: a misspelt one would otherwise change nothing, silently.
class TomlTable {
public:
  using Reader = std::function<void(TomlTable &)>;

  /// Checks that the file's `version` is at most `newestVersion`, then calls `reader`.
  static void read(std::string_view text, const std::string &file, int newestVersion,
                   const Reader &reader);

  // A missing key gives the empty value, or `otherwise`.
  std::string text(const char *key);
  std::string requiredText(const char *key);
  Strings texts(const char *key);
  /// A string, number or boolean, or a list of strings, as a command line would spell it.
  Strings words(const char *key);
  bool flag(const char *key, bool otherwise = false);
  std::optional<double> number(const char *key);
  Regex pattern(const char *key, bool whole = false);
  std::optional<Regex> optionalPattern(const char *key);
  /// A list with at least one.
  std::vector<Regex> patterns(const char *key);
  /// Calls `reader` for each [[key]].
  void forEach(const char *key, const Reader &reader);

private:
  struct Node;
  explicit TomlTable(const Node &node) : node(node) {}
  void readWith(const Reader &reader);

  const Node &node;
  Strings asked;
};

} // namespace culprit
