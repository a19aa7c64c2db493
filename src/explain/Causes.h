#pragma once

#include "explain/Diagnose.h"

namespace culprit {

// Each is empty where its cause does not hold. The table in Diagnose.cpp gives their order.
std::optional<Diagnosis> checkMissingLinkDependency(const Conviction &conviction);
std::optional<Diagnosis> checkMissingRequires(const Conviction &conviction);
std::optional<Diagnosis> checkCollision(const Conviction &conviction);
std::optional<Diagnosis> checkWrongTest(const Conviction &conviction);
/// Always holds.
std::optional<Diagnosis> checkRegression(const Conviction &conviction);

/// What the failing RUN line's tool printed in `other` and in the failing trial. Empty where
/// either is unknown.
std::optional<std::pair<std::string, std::string>> outputsOf(const Trial &other,
                                                             const Conviction &conviction);
/// The first pass whose output differs between the two sides of the proof, or "".
std::string firstDifferingPass(const Conviction &conviction);

} // namespace culprit
