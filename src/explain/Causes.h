#pragma once

#include "explain/Explain.h"

namespace culprit {

// Each is empty where its cause does not hold. The table in Explain.cpp gives their order.
std::optional<Diagnosis> checkMissingLinkDependency(const Blame &blame);
std::optional<Diagnosis> checkMissingRequires(const Blame &blame);
std::optional<Diagnosis> checkCollision(const Blame &blame);
std::optional<Diagnosis> checkWrongTest(const Blame &blame);
/// Always holds.
std::optional<Diagnosis> checkRegression(const Blame &blame);

/// What the failing RUN line's tool printed in `other` and in the failing trial. Empty where
/// either is unknown.
std::optional<std::pair<std::string, std::string>> outputsOf(const Trial &other,
                                                             const Blame &blame);
/// The first pass whose output differs between the two sides of the proof, or "".
std::string firstDifferingPass(const Blame &blame);

} // namespace culprit
