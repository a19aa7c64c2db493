#pragma once

#include "text/Text.h"

#include <set>

namespace culprit {

/// The first letters of each word, also of those within names: "getAlignment" and "aligned" meet.
using Stems = std::set<std::string>;
void addStems(Stems &stems, std::string_view text);

/// For each of `texts`, from 0 to 1, how much of it is about `wanted`. A word that most of the
/// texts have counts little, and a long text gains nothing from its length.
std::vector<double> wordOverlaps(const Stems &wanted, const std::vector<Stems> &texts);

} // namespace culprit
