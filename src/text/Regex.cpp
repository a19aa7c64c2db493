#include "text/Regex.h"

#include "culprit/support/Error.h"
#include "text/Text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <climits>

namespace culprit {
namespace {

re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

} // namespace

int Match::number(size_t group) const {
  return static_cast<int>(std::clamp<std::int64_t>(toNumber((*this)[group]), INT_MIN, INT_MAX));
}

std::string_view Match::firstGroup() const {
  for (size_t group = 1; group < groups.size(); ++group)
    if (!groups[group].empty())
      return groups[group];
  return {};
}

Regex::Regex(std::string_view pattern) {
  RE2::Options options;
  options.set_encoding(RE2::Options::EncodingLatin1);
  options.set_log_errors(false);
  compiled = std::make_shared<RE2>(piece(pattern), options);
  if (!compiled->ok())
    throw Error(fmt::format("'{}' is not an RE2 pattern ({}); correct the regular expression",
                            pattern, compiled->error()));
}

bool Regex::matches(std::string_view text) const {
  return compiled->Match(piece(text), 0, text.size(), RE2::UNANCHORED, nullptr, 0);
}

Match Regex::search(std::string_view text, size_t from) const {
  // Matching without captures is ten times faster, and most texts do not match.
  if (!compiled->Match(piece(text), from, text.size(), RE2::UNANCHORED, nullptr, 0))
    return {};
  std::vector<re2::StringPiece> pieces(compiled->NumberOfCapturingGroups() + 1);
  compiled->Match(piece(text), from, text.size(), RE2::UNANCHORED, pieces.data(),
                  static_cast<int>(pieces.size()));
  std::vector<std::string_view> groups;
  groups.reserve(pieces.size());
  for (const re2::StringPiece &group : pieces)
    groups.emplace_back(group.data(), group.size());
  return Match(std::move(groups));
}

std::vector<Match> Regex::searchAll(std::string_view text) const {
  std::vector<Match> matches;
  for (size_t from = 0; from < text.size();) {
    Match match = search(text, from);
    if (!match)
      break;
    from = match[0].data() - text.data() + std::max<size_t>(match[0].size(), 1);
    matches.push_back(std::move(match));
  }
  return matches;
}

std::string Regex::replaceAll(std::string_view text, std::string_view replacement) const {
  std::string result(text);
  RE2::GlobalReplace(&result, *compiled, piece(replacement));
  return result;
}

std::string Regex::quote(std::string_view literal) { return RE2::QuoteMeta(piece(literal)); }

} // namespace culprit
