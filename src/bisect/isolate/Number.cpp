// For a command's number: the first pass whose output differs, or the passes that have got slower.

#include "bisect/isolate/Isolate.h"

#include "passes/Dumps.h"
#include "run/Numbers.h"

namespace culprit {
namespace {

/// The compile that is behind the change, with each side's tools.
std::optional<std::pair<Rerun, Rerun>> compileBehind(Mixer &mixer, const KeptChange &change) {
  const auto &tools = mixer.compilers.tools;
  const std::vector<Compile> earlier = mixer.compilesOf(0);
  std::optional<std::pair<Rerun, Rerun>> best;
  double most = -HUGE_VAL;
  for (const Compile &later : mixer.compilesOf(1)) {
    const auto same = std::ranges::find(earlier, later.unit, &Compile::unit);
    if (later.source.empty() || same == earlier.end())
      continue;
    const std::pair reruns(Rerun(*same, tools[0]), Rerun(later, tools[1]));
    if (isResource(change.measure)) {
      if (const double growth = later.seconds - same->seconds; growth > most) {
        most = growth;
        best = reruns;
      }
      continue;
    }
    if (!later.output.empty() && later.output == same->output)
      continue;
    const auto before = reruns.first.outputOf(reruns.first.toAssembly());
    const auto after = reruns.second.outputOf(reruns.second.toAssembly());
    // A compile whose input differs only hands the change on.
    if (before != after &&
        contains(after.value_or(""), change.function.substr(0, change.function.find(' '))) &&
        (!best || same->input == later.input))
      best = reruns;
  }
  return best;
}

} // namespace

std::vector<Excerpt> explainCommandsNumber(Mixer &mixer, Diagnosis diagnosis) {
  const KeptChange &change = mixer.compilers.change.value();
  const auto reruns = compileBehind(mixer, change);
  if (!reruns)
    return {};
  const auto &[before, after] = *reruns;
  if (isResource(change.measure)) {
    diagnosis.slowerPasses =
        change.measure == memoryMeasure ? Strings() : slowerPasses(before, after);
  } else {
    const auto dumpsOf = [&](const Rerun &rerun) {
      const std::string only =
          "-filter-print-funcs=" + change.function.substr(0, change.function.find(' '));
      const Dumps dumps = change.function.empty()
                              ? Dumps()
                              : dumpsIn(rerun.run(rerun.whole({"-print-after-all", only})).errors);
      return dumps.empty() ? dumpsIn(rerun.run(rerun.whole({"-print-after-all"})).errors) : dumps;
    };
    const DifferingPass first = firstDifference(dumpsOf(before), dumpsOf(after), /*died=*/false);
    diagnosis.firstPass = first.name;
    const Rules &rules = mixer.compilers.context.rules;
    const auto assemblyOf = [&](const Rerun &rerun) {
      const std::string whole = rerun.outputOf(rerun.toAssembly()).value_or("");
      const auto parts = partsByFunction(whole, rules);
      return parts.contains(change.function) ? parts.at(change.function) : whole;
    };
    diagnosis.diff = readableDifference(assemblyOf(before), assemblyOf(after), "", rules);
  }
  mixer.insight.diagnosis = diagnosis;
  return mixer.compilers.options.search.reduce ? excerptsOfHalves(after) : std::vector<Excerpt>();
}

} // namespace culprit
