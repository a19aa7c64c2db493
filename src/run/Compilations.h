#pragma once

#include "build/BuildSite.h"
#include "build/Manifest.h"
#include "run/Check.h"

#include <map>

namespace culprit {

/// For a check whose `target` has a source file on each line: how the build compiles each, by its
/// path in the checkout.
std::map<std::string, Edge> compilationsOf(const Check &check, const BuildSite &site);
/// Such a check needs their objects. Building those also makes the headers that they include.
void needsOfSources(const Check &check, const TestReader &read, const Rules &rules, Needs &needs);

} // namespace culprit
