#include "run/Numbers.h"

#include "culprit/support/Error.h"
#include <cmath>
#include <fmt/format.h>

namespace culprit {
namespace {

double valueOf(std::string_view digits) {
  return std::strtod(replaceAll(digits, ",", "").c_str(), nullptr);
}

std::optional<double> readMeasure(const Measure &measure, std::string_view text) {
  for (const Regex &pattern : measure.patterns) {
    const std::vector<Match> matches = pattern.searchAll(text);
    double sum = 0;
    for (const Match &match : matches)
      sum += match[1].data() == nullptr ? 1 : valueOf(match[1]);
    if (!matches.empty())
      return sum;
  }
  return std::nullopt;
}

} // namespace

std::map<std::string, std::string> partsByFunction(std::string_view text, const Rules &rules) {
  std::map<size_t, const FunctionPart *> starts;
  for (const FunctionPart &rule : rules.functionParts)
    for (const Match &match : rule.starts.searchAll(text))
      starts.emplace(match[0].data() - text.data(), &rule);
  std::map<std::string, std::string> parts;
  std::map<std::pair<const FunctionPart *, std::string>, int> seen;
  for (auto start = starts.begin(); start != starts.end(); ++start) {
    const size_t end = std::next(start) == starts.end() ? text.size() : std::next(start)->first;
    const std::string_view part = text.substr(start->first, end - start->first);
    const std::string name = start->second->name.search(part).str(1);
    const int times = ++seen[{start->second, name}];
    parts[times == 1 ? name : fmt::format("{} ({})", name, times)].append(part).append("\n");
  }
  return parts;
}

bool isResource(std::string_view measure) {
  return measure == timeMeasure || measure == elapsedMeasure || measure == memoryMeasure ||
         measure == instructionsMeasure;
}

void requireMeasure(const std::string &name, const Rules &rules) {
  Strings names = {printedMeasure, timeMeasure, memoryMeasure, instructionsMeasure};
  for (const Measure &measure : rules.measures)
    addOnce(names, measure.name);
  if (!isIn(name, names))
    throw Error(fmt::format("--measure does not know '{}'; give one of {}, or define it in --rules",
                            name, join(names, ", ")));
}

Numbers numbersOf(const Resources &used, const std::string &measure) {
  if (measure == timeMeasure || measure == elapsedMeasure)
    return {{timeMeasure, {{"", used.cpuSeconds}}}, {elapsedMeasure, {{"", used.elapsedSeconds}}}};
  if (measure == instructionsMeasure && used.instructions == 0)
    throw Error("this kernel or virtual machine does not let culprit count instructions (see "
                "/proc/sys/kernel/perf_event_paranoid); use --measure time instead");
  return {{measure, {{"", measure == memoryMeasure ? used.peakBytes : used.instructions}}}};
}

Numbers numbersIn(const Strings &outputs, const std::string &wanted, const Rules &rules) {
  if (wanted == printedMeasure) {
    const auto last = lastNumberIn(join(outputs, "\n"));
    return last ? Numbers{{printedMeasure, {{"", *last}}}} : Numbers();
  }
  std::string text;
  for (const std::string &output : outputs)
    text += replaceAll(output, "\r\n", "\n") + "\n" + describeCodeObjects(output);
  const auto parts = partsByFunction(text, rules);
  Numbers numbers;
  for (const Measure &measure : rules.measures) {
    if (rules.measureNamed(measure.name) != &measure)
      continue;
    for (const auto &[function, part] : parts)
      if (const auto value = readMeasure(measure, part))
        numbers[measure.name][function] = *value;
    if (const auto value =
            numbers.contains(measure.name) ? std::nullopt : readMeasure(measure, text))
      numbers[measure.name][""] = *value;
  }
  return numbers;
}

std::optional<double> lastNumberIn(std::string_view output) {
  // The digits of a name, such as gfx942 or x86-64, are no number.
  static const Regex number(
      R"((?:^|[^\w.-]|\.\.)(-?(?:\d{1,3}(?:,\d{3})+\b|\d+|\.\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?))");
  const auto lines = splitLines(output);
  for (auto line = lines.rbegin(); line != lines.rend(); ++line)
    if (const auto matches = number.searchAll(*line); !matches.empty())
      if (const double value = valueOf(matches.back()[1]); std::isfinite(value))
        return value;
  return std::nullopt;
}

} // namespace culprit
