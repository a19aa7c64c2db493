#include "culprit/model/Signature.h"

#include "text/Text.h"

#include <array>

namespace culprit {
namespace {

constexpr std::array<std::string_view, 5> tellingParts = {"message", "frame", "symbol", "name",
                                                          "trouble"};

bool sameValue(std::string_view left, std::string_view right) {
  const bool leftCut = consumeSuffix(left, Signature::cutMark);
  const bool rightCut = consumeSuffix(right, Signature::cutMark);
  return left == right || (leftCut && right.starts_with(left)) ||
         (rightCut && left.starts_with(right));
}

bool overlap(const std::set<std::string> &left, const std::set<std::string> &right) {
  return std::ranges::any_of(left, [&](const std::string &value) {
    return std::ranges::any_of(right,
                               [&](const std::string &other) { return sameValue(value, other); });
  });
}

} // namespace

void Signature::add(std::string_view part, std::string_view value) {
  if (!trim(value).empty())
    known[std::string(part)].insert(replaceAll(trim(value), "|", "/"));
}

Signature Signature::without(std::string_view part) const {
  Signature rest = *this;
  rest.known.erase(std::string(part));
  return rest;
}

bool Signature::compatibleWith(const Signature &other) const {
  return std::ranges::all_of(known, [&](const auto &part) {
    const auto twin = other.known.find(part.first);
    return twin == other.known.end() || overlap(part.second, twin->second);
  });
}

bool Signature::sharesCauseWith(const Signature &other) const {
  const auto bothKnow = [&](std::string_view part) {
    return known.contains(part) && other.known.contains(part);
  };
  if (std::ranges::any_of(tellingParts, bothKnow))
    return without("test")
        .without("case")
        .without("run")
        .without("temporary")
        .compatibleWith(other);
  return bothKnow("test") ? compatibleWith(other) : *this == other;
}

Strings Signature::lookupKeys() const {
  Strings keys = {str()};
  for (const auto &[part, values] : known)
    if (part == "test" || isIn(part, tellingParts))
      keys.insert(keys.end(), values.begin(), values.end());
  return keys;
}

std::string Signature::str() const {
  Strings pieces;
  for (const auto &[part, values] : known)
    for (const std::string &value : values)
      pieces.push_back(std::string(part).append("=").append(value));
  return join(pieces, " | ");
}

Signature Signature::parse(std::string_view text) {
  Signature signature;
  for (const std::string &piece : split(text, "|"))
    if (const size_t equals = piece.find('='); equals != std::string::npos)
      signature.add(trim(std::string_view(piece).substr(0, equals)), piece.substr(equals + 1));
  return signature;
}

} // namespace culprit
