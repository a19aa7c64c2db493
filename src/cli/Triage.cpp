#include "cli/Analysis.h"
#include "cli/Intake.h"

#include "culprit/support/Error.h"

#include <fmt/core.h>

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

} // namespace

int runTriage(const Context &context) {
  const Options &options = context.options;
  Report report = readInput(context);
  const Origin &origin = report.origin;
  const bool asked = !options.repository.empty() || !options.good.empty() || !options.bad.empty();
  std::optional<Tree> tree;
  if (const auto head = context.repository ? context.repository->tryResolve("HEAD") : std::nullopt)
    tree = Tree{context.requireRepository(), *head};
  if (tree && !asked && !isAbout(*tree, report, context.rules))
    tree.reset();
  if (tree || asked)
    resolveRange(context, /*required=*/false, report);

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
  print(render(report, context.format()));
  return exitStatus::answered;
}

} // namespace culprit
