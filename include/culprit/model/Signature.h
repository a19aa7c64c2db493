#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace culprit {

/// What identifies a failure, as named parts that survive a change of bot, path or line number.
/// A log may not show every part, so signatures are compared for compatibility, not equality.
class Signature {
public:
  /// Ends a value whose log line was cut, and which matches any value that starts the same.
  static constexpr std::string_view cutMark = "[cut]";
  using Parts = std::map<std::string, std::set<std::string>, std::less<>>;

  /// Does nothing for an empty value. A part may have several values.
  void add(std::string_view part, std::string_view value);
  Signature without(std::string_view part) const;
  const Parts &parts() const { return known; }

  /// No part known to both differs. Parts with several values agree if they share one.
  bool compatibleWith(const Signature &other) const;
  /// The two are one problem, even in different tests. Timeouts, bare exit codes and CHECK lines
  /// say too little for that, and match only within one test.
  bool sharesCauseWith(const Signature &other) const;
  /// For an index: two signatures can share a cause only if they have one of these in common.
  std::vector<std::string> lookupKeys() const;

  /// "part=value | part=value".
  std::string str() const;
  static Signature parse(std::string_view text);

  bool operator==(const Signature &) const = default;

private:
  Parts known;
};

} // namespace culprit
