#pragma once

#include "model/RunResult.h"
#include "rules/Rules.h"
#include "sys/Subprogram.h"

namespace culprit {

/// The measures that no rule defines.
constexpr auto printedMeasure = "printed";
constexpr auto timeMeasure = "time";
constexpr auto memoryMeasure = "memory";
constexpr auto instructionsMeasure = "instructions";
/// It is recorded beside `time`, which is the processor's.
constexpr auto elapsedMeasure = "elapsed";

/// Whether it is what a run uses, and so differs a little from run to run.
bool isResource(std::string_view measure);
/// Throws Error, with the names that there are, for any other.
void requireMeasure(const std::string &name, const Rules &rules);

Numbers numbersOf(const Resources &used, const std::string &measure);
/// The wanted measure of these outputs, each of which is text or has code objects. With one of the
/// rules' come all the others. A function that stands in them again has " (2)" after its name.
Numbers numbersIn(const Strings &outputs, const std::string &wanted, const Rules &rules);
/// By function: its parts of the text, joined.
std::map<std::string, std::string> partsByFunction(std::string_view text, const Rules &rules);
std::optional<double> lastNumberIn(std::string_view output);
/// The metadata and the sizes of the AMDGPU code objects in `bytes`, as assembly would give them.
std::string describeCodeObjects(std::string_view bytes);

} // namespace culprit
