#include "passes/Dumps.h"

#include "text/Display.h"
#include "text/Regex.h"
#include <array>
#include <fmt/format.h>

namespace culprit {
namespace {

/// By pass: its wall time, which is the last column of the reports.
std::map<std::string, double> secondsByPass(const Rerun &rerun) {
  static const Regex row(
      R"((?m)^(?: +[\d.]+ \( *[\d.]+%\))*? +([\d.]+) \( *[\d.]+%\)(?: +\d+)* +([A-Za-z].*?)(?: #\d+)?$)");
  static const Regex sums(
      R"(^(?:Total|Code Generation Time|Clang front-end timer|LLVM IR Generation Time)$|PassManager|Adaptor|WrapperPass$|RepeatedPass)");
  Strings command = rerun.whole(rerun.isClang() ? Strings() : Strings{"-time-passes"});
  addOnce(command, rerun.isClang() ? "-ftime-report" : "");
  const ProcessResult process = rerun.run(command);
  std::map<std::string, double> seconds;
  for (const Match &match : row.searchAll(process.errors))
    if (!sums.matches(match[2]))
      seconds[match.str(2)] += std::strtod(match.str(1).c_str(), nullptr);
  return seconds;
}

} // namespace

Dumps dumpsIn(std::string_view output) {
  static const Regex heading(R"(\*\*\* IR Dump After (.*) \*\*\*)");
  Dumps dumps;
  for (const std::string_view line : splitLines(output)) {
    if (const Match match = heading.search(line))
      dumps.emplace_back(match[1], "");
    else if (!dumps.empty())
      dumps.back().second.append(line).append("\n");
  }
  return dumps;
}

DifferingPass firstDifference(const Dumps &before, const Dumps &after, bool died) {
  const auto isIdle = [](const Dumps &all, auto dump) {
    return dump != all.begin() && std::prev(dump)->second == dump->second;
  };
  auto old = before.begin();
  auto now = after.begin();
  while (old != before.end() && now != after.end()) {
    // What a tool says as it dies follows the dump of the pass before.
    const bool isLast = died && std::next(now) == after.end();
    const bool isSame =
        isLast ? now->second.starts_with(trimRight(old->second)) : old->second == now->second;
    // A pass that only one side has makes no difference where it changes nothing.
    if (old->first != now->first && isIdle(after, now)) {
      ++now;
    } else if (old->first != now->first && isIdle(before, old)) {
      ++old;
    } else if (isSame) {
      ++old;
      ++now;
    } else {
      break;
    }
  }
  if (now == after.end() || old == before.end())
    return {};
  if (old->first == now->first)
    return {now->first, old->second, now->second};
  const bool wasRemoved = std::next(old) != before.end() && std::next(old)->first == now->first;
  return {wasRemoved ? old->first : now->first};
}

Strings slowerPasses(const Rerun &before, const Rerun &after) {
  constexpr int runs = 3;
  constexpr size_t mostNamed = 3;
  // The least of a few runs has the least of the machine's noise.
  std::array<std::map<std::string, double>, 2> least;
  for (int run = 0; run < 2 * runs; ++run)
    for (const auto &[pass, seconds] : secondsByPass(run % 2 == 0 ? before : after)) {
      double &known = least.at(run % 2).try_emplace(pass, seconds).first->second;
      known = std::min(known, seconds);
    }
  std::vector<std::pair<double, std::string>> growths;
  for (const auto &[pass, seconds] : least[1])
    growths.emplace_back(seconds - least[0][pass], pass);
  std::ranges::sort(growths, std::greater());
  Strings named;
  for (const auto &[growth, pass] : growths)
    if (named.size() < mostNamed && growth > 0 && growth >= growths[0].first / 5)
      named.push_back(fmt::format("{}: {} s to {} s", pass, formatNumber(least[0][pass]),
                                  formatNumber(least[1][pass])));
  return named;
}

} // namespace culprit
