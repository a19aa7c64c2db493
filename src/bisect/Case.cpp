#include "bisect/Stages.h"

#include "locate/Suspects.h"
#include "sys/Progress.h"

namespace culprit {

CommitSeriesOptions seriesOptionsOf(const BisectOptions &options) {
  return {.provesByRevert = options.search.proof != "boundary",
          .prebuilt = !options.build.prebuilt.empty(),
          .hasSetup = !options.build.setup.empty()};
}

RangeTrials Case::trialsOf(const CommitRange &range,
                           const std::optional<Replayed> &replayed) const {
  // A range that ends earlier knows the check by the name that it had then.
  const auto end =
      latest && !replayed ? latest->trials.range.positionOf(range.bad().id) : std::nullopt;
  RangeTrials trials(request.repository, range, end ? latest->trials.at(*end).check : job.check,
                     experiment.question.failure, request.pinned, replayed);
  experiment.question.goodEndHasTest = trials.renamed.goodEndHasTest;
  experiment.question.formerNames = trials.renamed.formerNames;
  return trials;
}

CommitSeries Case::seriesOf(const RangeTrials &trials, bool isRanked) const {
  const Rules &rules = request.context.rules;
  const Tree tree = {request.repository, trials.range.bad().id};
  const auto mapper = std::make_shared<Mapper>(rules, tree, request.context.indexCache());
  // The failure as it shows here says more than a test's name, or a cut log.
  const auto rank = [=, this, &trials, &rules](const Failure &shown) {
    const std::vector<Suspect> &known = request.findings.at(job.index).suspects;
    if (!isRanked)
      return std::vector<Suspect>();
    if (!latest && !known.empty() &&
        (job.failure.kind != FailureKind::Unknown || shown.kind == FailureKind::Unknown))
      return known;
    return weighSuspects(gatherClues({trials.test, shown, {}, trials.isPinned()}, trials.range,
                                     tree, rules, *mapper),
                         trials.range);
  };
  CommitSeriesOptions how = seriesOptionsOf(options());
  how.filesNaming = [mapper, this, &trials](std::string_view name) {
    const SourceIndex &index = *mapper->indexFor({trials.test, job.failure});
    Strings files;
    for (const SourceIndex::Use &use : index.find(Role::Mention, name))
      files.insert(files.end(), std::min(use.level, 2), index.files()[use.file]);
    return files;
  };
  return {trials, rank, how};
}

std::shared_ptr<const Searched> Case::search(RangeTrials given, BisectionOptions how) const {
  const auto searched = std::make_shared<Searched>(
      Searched{std::move(given), {}, latest ? latest->change : std::nullopt});
  CommitSeries series = seriesOf(searched->trials);
  how.confidence = options().search.confidence;
  how.announce = announce;
  searched->conclusion = bisect(series, experiment, how);
  // A number has the same cause inside a merge.
  if (searched->change && searched->conclusion.singlesOut())
    searched->conclusion.diagnosis = latest->conclusion.diagnosis;
  return searched;
}

double Case::spareSeconds() const {
  constexpr double least = 240;
  double seconds = 0;
  // The first build is no measure: it is paid once, whatever is searched.
  for (size_t index = 1; index < experiment.records().size(); ++index)
    seconds += experiment.records()[index].buildSeconds + experiment.records()[index].testSeconds;
  return std::max(least, seconds);
}

} // namespace culprit
