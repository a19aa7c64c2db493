// Finds the fewest of the command's files that need the later compiler.

#include "bisect/isolate/Isolate.h"

#include "sys/Progress.h"
#include "text/Display.h"
#include <fmt/format.h>

namespace culprit {
namespace {

/// The units whose output is not known to be the same. Those that fail come first, and links last.
std::vector<Compile> differingUnits(const std::vector<Compile> &earlier,
                                    std::vector<Compile> later) {
  // A build that fails does not get to all of its files.
  for (Compile one : earlier)
    if (std::ranges::count(later, one.unit, &Compile::unit) == 0) {
      one.output.clear();
      later.push_back(one);
    }
  std::erase_if(later, [&](const Compile &one) {
    const auto same = std::ranges::find(earlier, one.unit, &Compile::unit);
    return same != earlier.end() && !one.output.empty() && same->output == one.output;
  });
  std::ranges::stable_sort(
      later, {}, [](const Compile &one) { return std::pair(one.source.empty(), one.status == 0); });
  return later;
}

Trial trialWith(const Mixer &mixer, const std::vector<Compile> &units) {
  Mix mix;
  for (const Compile &one : units)
    mix.units.push_back(one.unit);
  if (units.empty())
    return mixer.allBy(0);
  const Compile &only = units[0];
  const std::string name = only.source.empty() ? only.unit : only.source;
  return mixer.trialOf(mix, "the later compiler for " +
                                (units.size() == 1 ? name : countOf(units.size(), "file")));
}

/// Each search finds the last of the candidates that is needed. The others come before it.
std::vector<Compile> fewestUnits(Mixer &mixer, std::vector<Compile> candidates) {
  std::vector<Compile> needed;
  const auto suffices = [&](const std::vector<Compile> &units) {
    const Trial trial = trialWith(mixer, units);
    return mixer.experiment
                   .reproduce(trial,
                              mixer.compilers.isSteady ? Patience::Once : Patience::UntilItFails)
                   .failures > 0 &&
           mixer.confirms(mixer.allBy(0), trial);
  };
  const bool isOnlySource = candidates.size() == 1 || candidates[1].source.empty();
  if ((isOnlySource || candidates[0].status != 0) && suffices({candidates[0]}))
    return {candidates[0]};
  while (!candidates.empty()) {
    const Conclusion conclusion =
        mixer.search({candidates.size(), [&](size_t count) {
                        std::vector<Compile> units = needed;
                        units.insert(units.end(), candidates.begin(),
                                     candidates.begin() + static_cast<std::ptrdiff_t>(count));
                        return needed.empty() && count == candidates.size()
                                   ? mixer.allBy(1)
                                   : trialWith(mixer, units);
                      }});
    if (conclusion.result.status != Status::Found)
      break;
    const size_t last = conclusion.result.positions[0] - 1;
    needed.insert(needed.begin(), candidates[last]);
    candidates.resize(last);
    if (suffices(needed))
      return needed;
  }
  return {};
}

} // namespace

std::vector<Compile> isolateFiles(Mixer &mixer) {
  Insight &insight = mixer.insight;
  const auto giveUp = [&](std::string_view why) {
    insight.notes.push_back(fmt::format("No file was isolated, because {}.", why));
    return std::vector<Compile>();
  };
  const auto sourcesIn = [](const std::vector<Compile> &compiles) {
    return static_cast<size_t>(
        std::ranges::count_if(compiles, [](auto &one) { return !one.source.empty(); }));
  };
  const std::vector<Compile> earlier = mixer.compilesOf(0);
  const bool fails =
      mixer.experiment
          .reproduce(mixer.allBy(1),
                     mixer.compilers.isSteady ? Patience::Once : Patience::UntilItFails)
          .failures > 0;
  const std::vector<Compile> later = mixer.compilesOf(1);
  if (sourcesIn(earlier) == 0 || sourcesIn(later) == 0)
    return giveUp(
        "the command does not compile any with the clang, opt or llc on its PATH in each run");
  const std::vector<Compile> candidates = differingUnits(earlier, later);
  if (!fails || candidates.empty())
    return giveUp("the later compiler alone does not bring the failure; another of the later tools "
                  "may, such as the linker");
  const size_t searched = std::max(sourcesIn(earlier), sourcesIn(later));
  if (searched > 1)
    announce(fmt::format("isolating: the command compiles {}, and {} may differ",
                         countOf(searched, "file"), sourcesIn(candidates)));

  std::vector<Compile> needed = fewestUnits(mixer, candidates);
  if (needed.empty())
    return giveUp("no mix of the two compilers failed steadily");
  Isolated &isolated = insight.isolated.emplace(Isolated{.sourcesSearched = searched});
  for (const Compile &one : needed)
    isolated.sources.push_back(one.source.empty() ? one.unit : one.source);
  announce("isolated: " + join(isolated.sources, ", "));
  return needed;
}

} // namespace culprit
