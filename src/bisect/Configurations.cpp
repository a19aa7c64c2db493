#include "bisect/Steps.h"

#include "bisect/Stages.h"
#include "build/UserChoices.h"
#include "experiment/LocalExecutor.h"
#include "run/Lit.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Where a job stands. Both are null until it has been searched.
struct Standing {
  const Request &request;
  const Job &job;
  const Recipe *last;
  const Verdict *verdict;

  bool wasIn(Recipe::Kind kind) const {
    // Where both ends gave a number, the configuration has lacked nothing.
    return last != nullptr && last->kind == kind && verdict->status != Status::Interrupted &&
           (!verdict->measure || verdict->guiltyCommit() != nullptr);
  }
  bool badEndWas(Outcome outcome) const {
    return verdict != nullptr && verdict->status == Status::NotReproduced && !verdict->revertedBy &&
           job.check.measure.empty() && !verdict->probes.empty() &&
           verdict->probes[0].outcome == outcome;
  }
};

bool hasUsersBuild(const Standing &at) {
  return at.last == nullptr && !at.request.options.buildDirectory.empty();
}

/// A cache gives every commit the defaults of one, and so moves the blame for changing them.
bool hidesDefaults(const Standing &at) {
  if (!at.wasIn(Recipe::Kind::Users))
    return hasUsersBuild(at);
  const CommitSummary *guilty = at.verdict->guiltyCommit();
  if (guilty == nullptr)
    return at.verdict->status == Status::AlreadyFailing;
  // The range itself changes none, or the build would not have been taken as it is.
  if (at.request.range.positionOf(guilty->id).value_or(0) > 0)
    return false;
  const Repository &repository = at.request.repository;
  const std::string parent = repository.commit(guilty->id).parents.at(0);
  const std::string &badEnd = at.request.range.bad().id;
  return !changedScriptsOf(repository, parent, badEnd, repository.changes(parent, badEnd)).empty();
}

bool needsOwnBuild(const Standing &at) {
  return at.last == nullptr ||
         (at.last->userBuild && at.verdict->status == Status::NotReproduced &&
          !at.verdict->measure &&
          (at.request.origin.configuration.known ||
           (at.request.options.foundBuildDirectory && !at.badEndWas(Outcome::Good))));
}

bool needsFullBuild(const Standing &at) {
  if (!at.wasIn(Recipe::Kind::Lean))
    return needsOwnBuild(at);
  // A missing back end that is culprit's own doing is no finding.
  return (at.verdict->guiltyCommit() == nullptr && !at.verdict->revertedBy) ||
         at.verdict->diagnosis.value_or(Diagnosis()).cause == Cause::MissingRequires;
}

bool cannotBeBuilt(const Standing &at) {
  return at.wasIn(Recipe::Kind::Full) && at.badEndWas(Outcome::Untestable);
}

/// Without a log, nothing says that there is a failure to be found.
bool passesHere(const Standing &at) {
  const BotConfiguration &bot = at.request.origin.configuration;
  return at.badEndWas(Outcome::Good) &&
         (at.job.failure.kind != FailureKind::Unknown || bot.known || !bot.host.empty());
}

struct Rung {
  bool (*applies)(const Standing &);
  std::optional<Recipe> (Recipes::*make)();
  /// It is tried for one job at a time, and searched only if the bad end then fails.
  bool isVariation = false;
};

constexpr std::array ladder = {Rung{hasUsersBuild, &Recipes::usersAsItIs},
                               Rung{hidesDefaults, &Recipes::usersChoices},
                               Rung{needsOwnBuild, &Recipes::lean},
                               Rung{needsFullBuild, &Recipes::full},
                               Rung{cannotBeBuilt, &Recipes::core},
                               Rung{passesHere, &Recipes::readOnlySource, true},
                               Rung{passesHere, &Recipes::botsFolders, true},
                               Rung{passesHere, &Recipes::botsHost, true},
                               Rung{passesHere, &Recipes::reverseIteration, true}};

struct Climb {
  const Request &request;
  Workspace &workspace;
  Strings &notices;
  Answers answers;
  /// By the index of the job.
  std::map<size_t, Recipe> last;
  std::map<size_t, Strings> inVain;

  const Recipe *lastOf(const Job &job) const {
    return last.contains(job.index) ? &last.at(job.index) : nullptr;
  }

  void search(const Recipe &recipe, const std::vector<Job> &jobs, Workspace &where) {
    LocalExecutor executor(where, recipe, request.context.rules);
    Journal journal(where.directory() / "journal.jsonl");
    for (auto &[index, answer] : decide(request, jobs, executor, journal)) {
      answer.verdict.builds += answers[index].verdict.builds;
      if (recipe.kind != Recipe::Kind::Full)
        answer.verdict.notes.push_back(
            fmt::format("Every trial was built with {}.", recipe.description));
      answers[index] = std::move(answer);
      last[index] = recipe;
    }
    for (const std::string &notice : recipe.notices)
      addOnce(notices, notice);
    addOnce(notices, executor.reused());
  }

  void tryVariation(const Rung &rung, Job job) {
    const std::vector<Job> one = {job};
    Recipes recipes = {request, one, workspace, lastOf(job)};
    const auto recipe = (recipes.*rung.make)();
    append(answers[job.index].verdict.notes, recipes.notes);
    if (!recipe)
      return;
    announce(
        fmt::format("The failure does not show, so it is tried with {}.", recipe->description));
    std::optional<Workspace> named;
    Workspace &where = recipe->folder.empty() ? workspace
                                              : named.emplace(request.context.workDirectory,
                                                              request.repository, recipe->folder);
    // A mount and a file's permissions forbid a write in different words.
    if (recipe->kind == Recipe::Kind::ReadOnlySource)
      job.failure.signature = job.failure.signature.without("message");
    job.isAlike = false;
    if (shows(*recipe, job, where))
      search(*recipe, {job}, where);
    else
      inVain[job.index].push_back(recipe->description);
  }

  bool shows(const Recipe &recipe, const Job &job, Workspace &where) const {
    LocalExecutor executor(where, recipe, request.context.rules);
    Journal journal;
    const Trial badEnd = {.source = {request.range.bad().id}, .check = job.check};
    return Experiment(executor, journal, {job.failure}, /*fresh=*/false)
               .reproduce(request.pinned ? badEnd.with(request.pinned->editFor(job.check.path), "")
                                         : badEnd,
                          Patience::Once)
               .failures > 0;
  }

  void take(const Rung &rung, std::vector<Job> jobs) {
    // A test that fails like another may have been left without a search.
    std::erase_if(jobs, [&](const Job &job) {
      const Recipe *recipe = lastOf(job);
      return (recipe == nullptr && !last.empty()) ||
             !rung.applies(
                 {request, job, recipe, recipe != nullptr ? &answers[job.index].verdict : nullptr});
    });
    for (const Job &job : rung.isVariation ? std::exchange(jobs, {}) : std::vector<Job>())
      tryVariation(rung, job);
    const auto recipe = jobs.empty()
                            ? std::nullopt
                            : (Recipes{request, jobs, workspace, lastOf(jobs[0])}.*rung.make)();
    if (recipe && !last.empty())
      announce(fmt::format(
          "That may be the fault of the configuration, so the search starts again with {}.",
          recipe->description));
    if (recipe)
      search(*recipe, jobs, workspace);
  }
};

constexpr auto lacksSanitizer =
    "Only a build with MemorySanitizer and an instrumented C++ library can show this failure, so "
    "nothing is built. Name such a build with --build-dir.";

bool canShow(const Request &request, const Job &job, Workspace &workspace) {
  const BotConfiguration &bot = request.origin.configuration;
  const std::vector<Job> one = {job};
  Recipes recipes = {request, one, workspace};
  return job.failure.kind != FailureKind::Sanitizer ||
         !cannotShow(recipes.full().value(), job.failure, bot) ||
         (!request.options.buildDirectory.empty() &&
          !cannotShow(recipes.users().value(), job.failure, bot));
}

} // namespace

Answers decideHere(const Request &request, const std::vector<Job> &given, Workspace &workspace,
                   Strings &notices) {
  Answers hopeless;
  std::vector<Job> jobs;
  for (const Job &job : given)
    if (canShow(request, job, workspace))
      jobs.push_back(job);
    else
      hopeless[job.index] = {
          {.status = Status::NotReproduced, .notes = {lacksSanitizer}}, {}, {lacksSanitizer}};
  if (jobs.empty())
    return hopeless;
  const Pin pin = request.pinned.value_or(Pin{request.range.bad().id});
  for (const Job &job : jobs)
    if (job.check.hasTestFile())
      refuseSpaces(request.context.workDirectory, pin.textOf(request.repository, job.check.path),
                   "choose a --work-dir without one");
  Recipes recipes = {request, jobs, workspace};
  const auto least = request.options.buildDirectory.empty() ? recipes.lean() : recipes.users();
  const Recipe first = least ? *least : recipes.full().value();
  Climb climb = {request, workspace, notices, std::move(hopeless)};
  if (request.options.dryRun) {
    append(notices, first.notices);
    for (const Job &job : jobs)
      climb.answers[job.index].plan = planOf(
          {request.repository, request.range, job.check, job.failure, request.pinned},
          request.findings[job.index].suspects, workspace, first, seriesOptionsOf(request.options));
    return std::move(climb.answers);
  }
  for (const Rung &rung : ladder)
    climb.take(rung, jobs);
  for (const auto &[index, tried] : climb.inVain)
    if (Verdict &verdict = climb.answers[index].verdict; verdict.status == Status::NotReproduced)
      verdict.notes.push_back(fmt::format("Nor does it show with {}.", join(tried, ", or with ")));
  return std::move(climb.answers);
}

} // namespace culprit
