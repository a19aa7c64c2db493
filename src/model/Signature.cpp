#include "culprit/model/Signature.h"

#include "text/Text.h"

#include <array>

namespace culprit {
namespace {

constexpr std::array<std::string_view, 5> tellingParts = {"message", "frame", "symbol", "name",
                                                          "trouble"};

/// These help to group failures, but one failure may show another value on its next run.
constexpr std::array<std::string_view, 2> unsteadyParts = {"symptom", "stack"};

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

std::string_view valueOf(const Signature &signature, std::string_view part) {
  const auto found = signature.parts().find(part);
  return found == signature.parts().end() ? std::string_view() : *found->second.begin();
}

/// The new pass manager says "instcombine" where the old one says "Combine redundant instructions".
bool isPipelineName(std::string_view pass) {
  return !contains(pass, " ") && (pass == toLower(pass) || pass.ends_with("Pass"));
}

/// Two crashes are in the same code, whatever their passes are called.
bool crashedInSamePlace(const Signature &left, const Signature &right) {
  const auto framesOf = [](const Signature &signature) {
    const std::string_view stack = valueOf(signature, "stack");
    return split(stack.empty() ? valueOf(signature, "frame") : stack, " ");
  };
  const Strings ours = framesOf(left);
  const Strings theirs = framesOf(right);
  if (ours.empty() || theirs.empty() || ours[0] != theirs[0])
    return false;
  // Many passes call one helper, and each pass has a function called "run" or the like.
  const bool sameCaller = ours.size() > 1 && ours == theirs && !ours[1].starts_with("run");
  return sameCaller ||
         isPipelineName(valueOf(left, "pass")) != isPipelineName(valueOf(right, "pass"));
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
    return twin == other.known.end() || isIn(part.first, unsteadyParts) ||
           overlap(part.second, twin->second);
  });
}

bool Signature::sharesCauseWith(const Signature &other) const {
  const auto bothKnow = [&](std::string_view part) {
    return known.contains(part) && other.known.contains(part);
  };
  if (std::ranges::none_of(tellingParts, bothKnow))
    return bothKnow("test") ? compatibleWith(other) : *this == other;
  const bool sameTest = bothKnow("test") && overlap(known.at("test"), other.known.at("test"));
  if (!sameTest && bothKnow("symptom") && !overlap(known.at("symptom"), other.known.at("symptom")))
    return false;
  const Signature cause = without("test").without("case").without("run").without("temporary");
  return (crashedInSamePlace(*this, other) ? cause.without("pass") : cause).compatibleWith(other);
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
