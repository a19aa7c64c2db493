#include "culprit/model/Problem.h"

#include <algorithm>

namespace culprit {

size_t Problem::openBots() const { return std::ranges::count_if(bots, &BotHit::open); }

} // namespace culprit
