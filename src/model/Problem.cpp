#include "culprit/model/Problem.h"

#include <algorithm>
#include <array>

namespace culprit {

std::string_view nameOf(ProblemState state) {
  constexpr std::array names = {"new", "ongoing", "flaky", "infrastructure", "fixed"};
  return names.at(static_cast<size_t>(state));
}

std::string_view nameOf(BuildColour colour) {
  constexpr std::array names = {"green", "red", "infrastructure"};
  return names.at(static_cast<size_t>(colour));
}

size_t Problem::openBots() const { return std::ranges::count_if(bots, &BotHit::open); }

} // namespace culprit
