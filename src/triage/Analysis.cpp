#include "triage/Analysis.h"

#include "locate/Hints.h"
#include "locate/Suspects.h"
#include "triage/BisectCommand.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The enclosing checkout may be any project's, and then says nothing about this log.
bool isAbout(const Tree &tree, const Report &report, const Rules &rules) {
  return tree.isLlvmProject() || std::ranges::any_of(report.findings, [&](const Finding &finding) {
           Failure failure = finding.failure;
           placeInTree(failure, tree);
           return (!failure.file.empty() && tree.has(failure.file)) ||
                  (!failure.test.empty() && !findTest(tree, rules, failure.test).empty());
         });
}

/// The first failure of each group, and then the others.
std::vector<size_t> leadersFirst(const std::vector<std::vector<size_t>> &groups) {
  std::vector<size_t> order;
  order.reserve(groups.size());
  for (const std::vector<size_t> &group : groups)
    order.push_back(group.front());
  for (const std::vector<size_t> &group : groups)
    order.insert(order.end(), group.begin() + 1, group.end());
  return order;
}

/// What the first few failed tests of a log point to, by their places among its findings.
std::map<size_t, Chances> chancesOfFirst(const Report &report, const std::vector<size_t> &order,
                                         const Tree &tree, const Rules &rules, Mapper &mapper) {
  constexpr size_t most = 9;
  std::map<size_t, Chances> chances;
  for (const size_t index : order) {
    Failure failure = report.findings[index].failure;
    if (failure.test.empty() || failure.kind == FailureKind::Infra || chances.size() == most)
      continue;
    placeInTree(failure, tree);
    chances[index] = chancesOf(mapper.evidenceFor(subjectOf(failure, &tree, rules)));
  }
  return chances;
}

std::vector<Chances> allBut(size_t own, const std::map<size_t, Chances> &chances) {
  std::vector<Chances> others;
  for (const auto &[index, other] : chances)
    if (index != own)
      others.push_back(other);
  return others;
}

} // namespace

void analyse(const Context &context, const Tree *tree, const CommitRange *range, Report &report,
             const std::optional<std::string> &pinned) {
  // A broken tree fails thousands of tests, and the first few say all there is to say.
  constexpr size_t mostMapped = 200;
  constexpr size_t mostRanked = 25;
  constexpr size_t filesListed = 10;
  const Rules &rules = context.rules;
  Mapper mapper(rules, tree != nullptr ? std::optional(*tree) : std::nullopt, context.indexCache());
  const auto groups = report.groups();
  const std::vector<size_t> order = leadersFirst(groups);
  if (order.size() > mostMapped || (range != nullptr && groups.size() > mostRanked))
    addOnce(report.notices,
            fmt::format(
                "Only the first {} failures were mapped to code, and the first {} got suspects.",
                mostMapped, mostRanked));
  // The problems of a nightly report come from different logs.
  const auto chances = tree != nullptr && order.size() > 1 && !report.ofProblems
                           ? chancesOfFirst(report, order, *tree, rules, mapper)
                           : std::map<size_t, Chances>();

  for (size_t rank = 0; rank < std::min(order.size(), mostMapped); ++rank) {
    Finding &finding = report.findings[order[rank]];
    if (finding.failure.kind == FailureKind::Infra)
      continue;
    if (tree != nullptr)
      placeInTree(finding.failure, *tree);
    Subject subject = subjectOf(finding.failure, tree, rules);
    if (pinned) {
      subject.test = LitTest::parse(subject.test.path, *pinned);
      subject.pinned = true;
    }
    subject.otherFailures = allBut(order[rank], chances);
    finding.implementation = mapper.map(subject, filesListed);
    finding.generatedBy = subject.test.generatedBy;
    finding.reproduce = reproductionCommand(finding.failure, subject.test,
                                            report.origin.configuration, tree, rules);
    if (tree != nullptr)
      finding.maintainers = maintainersOf(finding.implementation, *tree);
    const CommitRange *ranked = tree != nullptr && rank < mostRanked ? range : nullptr;
    if (ranked != nullptr) {
      finding.suspects =
          weighSuspects(gatherClues(subject, *ranked, *tree, rules, mapper), *ranked);
      std::ranges::stable_sort(finding.suspects, std::greater(), &Suspect::probability);
    }
    finding.hints = hintsFor({subject, finding.failure, report.origin, rules, tree,
                              mapper.indexFor(subject), ranked, finding.suspects});
    offerBisectCommand(finding, rules);
  }
}

void analyseWithWhatThereIs(const Context &context, const Ends &options, Report &report) {
  const Origin &origin = report.origin;
  const bool asked = context.repositoryWasNamed || !options.good.empty() || !options.bad.empty();
  std::optional<Tree> tree;
  if (const auto head = context.repository ? context.repository->tryResolve("HEAD") : std::nullopt)
    tree = Tree{context.requireRepository(), *head};
  if (tree && !asked && !isAbout(*tree, report, context.rules))
    tree.reset();
  if (tree || asked)
    resolveRange(context, options, /*required=*/false, report);

  std::optional<CommitRange> range;
  const auto known = [&](const std::string &id) {
    return tree && !id.empty() && tree->repository.tryResolve(id);
  };
  if (tree && known(origin.bad))
    tree->commit = origin.bad;
  try {
    if (tree && known(origin.good) && known(origin.bad))
      range.emplace(tree->repository, origin.good,
                    origin.firstBad.empty() ? origin.bad : origin.firstBad);
  } catch (const Error &error) {
    if (!options.good.empty() || !options.bad.empty())
      throw;
    report.notices.push_back(fmt::format("There are no suspects: {}.", error.what()));
  }
  if (!tree && !report.findings.empty())
    report.notices.emplace_back(
        "With --repo, or in a checkout, culprit also searches the code and ranks the commits.");
  analyse(context, tree ? &*tree : nullptr, range ? &*range : nullptr, report);
}

} // namespace culprit
