#include "bisect/GitBisect.h"

#include "bisect/Bisection.h"
#include "bisect/CommitSeries.h"
#include "culprit/support/Error.h"
#include "experiment/LocalExecutor.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The commits that git still suspects, less those that `more` excludes. None outside a bisection.
Strings suspectsOfGit(const Repository &repository, const Strings &more) {
  Strings command = {"bisect", "visualize", "--format=%H", "--no-show-signature"};
  if (fs::exists(repository.root() /
                 repository.git({"rev-parse", "--git-path", "BISECT_FIRST_PARENT"})))
    command.emplace_back("--first-parent");
  append(command, more);
  return split(repository.tryGit(command).value_or(""), "\n");
}

/// The tracked files that the user has edited, which git carries from one commit to the next.
Overlay editsIn(const Repository &checkout) {
  Overlay files;
  const std::string head = checkout.resolve("HEAD", "revision");
  for (const std::string &line :
       split(checkout.git({"--no-optional-locks", "-c", "core.quotePath=false", "status",
                           "--porcelain=v2", "--no-renames", "--untracked-files=no",
                           "--ignore-submodules"}),
             "\n")) {
    static const Regex changed(R"(^1(?: \S+){7} (.*))");
    const std::string path = changed.search(line).str(1);
    if (path.empty() || fs::is_symlink(checkout.root() / path))
      continue;
    if (const auto text = readFile(checkout.root() / path))
      (files[path] = contentAt(checkout, head, path).value_or(FileContent()))->text = *text;
    else
      files[path] = std::nullopt;
  }
  return files;
}

class WithUsersEdits : public CommitSeries {
public:
  WithUsersEdits(const RangeTrials &trials, Overlay edits, bool hasSetup)
      : CommitSeries(trials, [](const Failure &) { return std::vector<Suspect>(); },
                     {.provesByRevert = false, .hasSetup = hasSetup}),
        edits(std::move(edits)) {}

  std::optional<Trial> trialOf(const State &state) override {
    const auto trial = CommitSeries::trialOf(state);
    return trial && !edits.empty() ? trial->with({.files = edits}, "with your edits") : trial;
  }

private:
  Overlay edits;
};

std::string_view whyUnconfirmed(const Conclusion &conclusion) {
  if (conclusion.neverPassed)
    return "it only adds the test, which has never passed here";
  switch (conclusion.result.status) {
  case Status::Flaky:
    return "the test is flaky with it and without it";
  case Status::AlreadyFailing:
    return "its parent fails too";
  case Status::NotReproduced:
    return "the failure does not show there now";
  default:
    return "the runs do not show that its parent passes while it fails";
  }
}

} // namespace

std::string referenceCommit(const Tree &head) {
  static const Regex firstBad(R"((?m)^# (?:bad|new): \[([0-9a-f]+)\])");
  const std::string log = head.repository.tryGit({"bisect", "log"}).value_or("");
  const Match match = firstBad.search(log);
  return match ? match.str(1) : head.commit;
}

std::optional<std::string> firstGoodCommit(const Repository &repository) {
  static const Regex firstGood(R"((?m)^# (?:good|old): \[([0-9a-f]+)\])");
  const std::string log = repository.tryGit({"bisect", "log"}).value_or("");
  const Match match = firstGood.search(log);
  return match ? std::optional(match.str(1)) : std::nullopt;
}

void requireCheckedOut(const Tree &head) {
  if (head.repository.tryResolve("BISECT_HEAD").value_or(head.commit) != head.commit)
    throw Error("probe builds what is checked out; start 'git bisect' without --no-checkout, or "
                "use 'culprit bisect', which leaves your checkout alone");
}

std::optional<std::string> commitThatGitNames(const Tree &head, Outcome outcome) {
  const Strings all = suspectsOfGit(head.repository, {});
  if (outcome == Outcome::Untestable || !isIn(head.commit, all))
    return std::nullopt;
  const Strings others = suspectsOfGit(head.repository, {"^" + head.commit});
  if (outcome == Outcome::Bad)
    return all.size() == others.size() + 1 ? std::optional(head.commit) : std::nullopt;
  return others.size() == 1 ? std::optional(others[0]) : std::nullopt;
}

void confirmFirstBad(const Context &context, const Tree &named, const Recipe &recipe,
                     const Failure &failure, const RenamedCheck &renamed) {
  const Repository &checkout = named.repository;
  const std::string name = shortId(named.commit);
  const Check &check = renamed.checks[0];
  // The user may carry a test through the bisection that no commit has.
  std::optional<Pin> pin;
  if (const auto text = check.hasTestFile() && !named.has(check.path)
                            ? readFile(checkout.root() / check.path)
                            : std::nullopt)
    pin = Pin{.text = *text};
  const Strings parents = checkout.commit(named.commit).parents;
  if (parents.empty())
    throw Error(fmt::format("git would now name {}, which has no parent to compare it with; run "
                            "'git fetch --unshallow' if the clone is shallow",
                            name));
  announce(fmt::format("git would now name {}, so it is run in turns with its parent.", name));
  Workspace workspace(context.workDirectory, checkout);
  const Repository &repository = workspace.repository();
  const RangeTrials trials(repository, CommitRange(repository, parents[0], named.commit), check,
                           failure, pin);
  Question question = {.failure = failure, .formerNames = renamed.formerNames};
  question.goodEndHasTest = trials.renamed.goodEndHasTest;
  for (const auto &[part, names] : trials.renamed.formerNames.parts())
    for (const std::string &former : names)
      question.formerNames.add(part, former);
  LocalExecutor executor(workspace, recipe, context.rules);
  Journal journal;
  Experiment experiment(executor, journal, question, /*fresh=*/false);
  WithUsersEdits series(trials, editsIn(checkout), !recipe.options.setup.empty());
  const Conclusion conclusion = bisect(series, experiment, {.announce = announce});
  if (conclusion.result.status != Status::Found)
    throw Error(fmt::format("git would now name {}, but {}; run 'git bisect reset' and then "
                            "'culprit bisect', which takes no result on trust",
                            name, whyUnconfirmed(conclusion)));
}

} // namespace culprit
