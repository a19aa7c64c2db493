#pragma once

#include "locate/Tree.h"

namespace culprit {

/// Whether lit, or CMake on its behalf, reads a suite's configuration from a file of this name.
bool isLitConfiguration(std::string_view name);

/// The suites that a log may mean by `name`, likeliest first. The tree's lit configurations say
/// what its suites are called, and the rules stand in where they do not, or where `tree` is null.
/// Where no suite has that very name, it may be computed, and so every suite follows.
std::vector<Suite> suitesCalled(const std::string &name, const Tree *tree, const Rules &rules);

/// The same for the suites whose name it has, or begins with. Empty where there is none.
std::optional<Suite> suiteCalled(const std::string &name, const Tree *tree, const Rules &rules);

/// The target that runs the test's suite, such as "check-lit"; or "" where CMake computes its name.
std::string checkTargetOf(const std::string &test, const Tree &tree);

} // namespace culprit
