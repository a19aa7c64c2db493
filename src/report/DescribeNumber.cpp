#include "report/Story.h"

#include "text/Display.h"
#include <cmath>
#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>

namespace culprit {
namespace {

/// "the VGPRs of `gemm`".
std::string subjectOf(const Measurement &measurement) {
  return fmt::format(
      "the {}{}", measurement.title,
      measurement.function.empty()
          ? ""
          : fmt::format(" of `{}`", shorten(llvm::demangle(measurement.function), 100)));
}

std::string fromTo(const Measurement &measurement, double before, double after) {
  return fmt::format("from {} to {}", formatMeasure(measurement, before),
                     formatMeasure(measurement, after));
}

const char *moves(double before, double after) { return after > before ? "raises" : "lowers"; }

std::string nameOfStep(const MeasuredStep &step, const Verdict &verdict) {
  if (!step.commit)
    return step.toolchain;
  // The verdict knows which of them is uncommitted work, or came in with a merge.
  const bool isFirst = !verdict.commits.empty() && verdict.commits[0].id == step.commit->id;
  return nameFor(isFirst ? verdict.upstream.value_or(verdict.commits[0]) : *step.commit);
}

std::string answerWithoutStep(const Verdict &verdict) {
  const Measurement &measurement = verdict.measure.value();
  const std::string good = formatMeasure(measurement, measurement.good);
  const std::string bad = formatMeasure(measurement, measurement.bad);
  const std::string values = fmt::format("{} at the good end and {} at the bad end", good, bad);
  if (verdict.status == Status::Ambiguous)
    return fmt::format("Nobody is blamed for {}, {}: {}.", subjectOf(measurement), values,
                       verdict.commits.empty() && verdict.toolchains.empty()
                           ? "that is drift, with no step that is large enough"
                           : "the runs do not single out a commit");
  const char *finding = "The ends do not differ in";
  if (measurement.interval)
    finding = "The bad end is not measurably worse in";
  else if (good != bad)
    finding = measurement.isBetter ? "The bad end is better in"
                                   : "The ends differ by less than the threshold in";
  return fmt::format("{} {}: {}.", finding, subjectOf(measurement), values);
}

} // namespace

std::string formatMeasure(const Measurement &measurement, double value) {
  if (measurement.name == "memory")
    return (value < 0 ? "-" : "") + formatSize(static_cast<std::uintmax_t>(std::abs(value)));
  const bool isExact = !measurement.interval && std::abs(value) < 1e15;
  return (isExact ? fmt::format("{:.10g}", value) : formatNumber(value)) +
         (measurement.name == "time" ? " s" : "");
}

std::string answerOfNumber(const Verdict &verdict) {
  const Measurement &measurement = verdict.measure.value();
  if (measurement.steps.empty())
    return answerWithoutStep(verdict);
  const MeasuredStep &first = measurement.steps[0];
  std::string answer =
      fmt::format("{} {} {} {}", nameOfStep(first, verdict), moves(first.before, first.after),
                  subjectOf(measurement), fromTo(measurement, first.before, first.after));
  for (const SideEffect &effect : measurement.sideEffects)
    if (effect.isNotable)
      answer += fmt::format(", and {} its {} from {} to {}", moves(effect.before, effect.after),
                            effect.title, effect.before, effect.after);
  answer += ".";
  Strings others;
  for (const MeasuredStep &step : measurement.steps)
    if (&step != &first)
      others.push_back(fmt::format("{} adds {:.0f}%", nameOfStep(step, verdict), 100 * step.share));
  if (!others.empty())
    answer += fmt::format(" That is {:.0f}% of the change, and {}.", 100 * first.share,
                          join(others, ", and "));
  return answer + (verdict.laterUnchecked ? " A later commit may share the blame." : "");
}

void describeNumber(const Verdict &verdict, Document::Section &section) {
  const Measurement &measurement = verdict.measure.value();
  std::vector<Document::Item> steps;
  for (const MeasuredStep &step : measurement.steps) {
    Document::Item &item =
        steps.emplace_back(step.commit ? itemOf(*step.commit) : Document::Item{step.toolchain});
    item.prose =
        fmt::format("{}, {:.0f}% of the change{}{}", fromTo(measurement, step.before, step.after),
                    100 * step.share, step.commit ? ": " : "", item.prose);
  }
  section.add("Steps", steps.size() > 1 ? steps : std::vector<Document::Item>());
  if (measurement.isBetter)
    section.addProse("To find what improved it",
                     {"Swap the ends and pass --find-fix, or give the toolchains newest first."});
  section.addProse("At the ends", {fromTo(measurement, measurement.good, measurement.bad)});
  section.fields.back().picture = verdict;
  if (const auto &interval = measurement.interval)
    section.addProse(
        "Noise",
        {fmt::format("With 99.9% confidence, the change is between {} and {}, by a paired t-test "
                     "on the trimmed mean of {} of runs in turns.",
                     formatMeasure(measurement, interval->low),
                     formatMeasure(measurement, interval->high),
                     countOf(interval->pairs, "pair"))});
  Strings effects;
  for (const SideEffect &effect : measurement.sideEffects)
    effects.push_back(fmt::format("{} from {} to {}", effect.title, effect.before, effect.after));
  section.addProse("Also changes", {join(effects, "; ")});
  const Diagnosis diagnosis = verdict.diagnosis.value_or(Diagnosis());
  section.addProse("Passes that grew most", diagnosis.slowerPasses);
  section.addLiteral("First pass to differ", diagnosis.firstPass);
}

} // namespace culprit
