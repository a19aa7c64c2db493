#include "check/CheckChange.h"

#include "bisect/Premerge.h"
#include "bisect/Stages.h"
#include "check/NewLinks.h"
#include "check/Risks.h"
#include "explain/Causes.h"
#include "locate/Hints.h"
#include "locate/Suspects.h"
#include "model/CMakeSettings.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Where the change is to be merged, and the commit from which it started.
std::pair<std::string, std::string> baseAndFork(const Repository &user, const std::string &change,
                                                const std::string &given) {
  std::string base =
      given.empty() ? user.tryResolve("origin/main").value_or(change) : user.resolve(given, "base");
  if (isAncestor(user, change, base)) {
    const Strings parents = user.commit(change).parents;
    if (parents.empty())
      throw Error(fmt::format("{} has no parent, so there is no change to check", shortId(change)));
    base = parents[0];
  }
  const auto fork = user.tryGit({"merge-base", base, change});
  if (!fork)
    throw Error(fmt::format("{} and {} have no commit in common; give another --base",
                            shortId(change), shortId(base)));
  return {base, std::string(trim(*fork))};
}

/// Reading picks what to try. What it cannot settle counts only once a bisection has proved it.
class ChangeCheck {
public:
  ChangeCheck(const Context &context, const CheckOptions &options, Workspace &workspace,
              Report &report)
      : context(context), rules(context.rules), workspace(workspace), report(report),
        origin(report.origin), before{workspace.repository(), origin.good},
        merged{workspace.repository(), origin.bad},
        range(merged.repository, origin.good, origin.bad),
        changes(merged.repository.changes(origin.good, origin.bad)),
        mapper(rules, merged, context.indexCache()),
        journal(workspace.directory() / "journal.jsonl") {
    bisecting.build = options.build;
    bisecting.buildDirectory = options.buildDirectory.empty()
                                   ? findUserBuild(context.requireRepository()).string()
                                   : options.buildDirectory;
    bisecting.search.narrow = "never";
    bisecting.unattended = true;
    bisecting.looksOutsideRange = false;
    if (!bisecting.buildDirectory.empty()) {
      requireBuildTools();
      usual.emplace(workspace, recipeWith({}), rules);
    }
  }

  void run() {
    const std::vector<LitTest> own = limited(testsChanged(origin.good, origin.bad, merged, rules));
    for (const LitTest &test : own)
      if (!lacksRequiresForCertain(test) && usual && !failsInUsualBuild(test))
        tryWithoutBackends(test);
    if (!usual) {
      report.notices.emplace_back("No build of yours was found, so the change was only read. To "
                                  "run its tests and check its links, pass --build-dir.");
      return;
    }
    for (const LitTest &test : limited(testsReachedBy(
             changes, testsChanged(origin.base, origin.good, merged, rules), mapper)))
      if (std::ranges::count(own, test.path, &LitTest::path) == 0)
        failsInUsualBuild(test);
    checkLinks();
  }

private:
  template <typename Item> std::vector<Item> limited(std::vector<Item> items) {
    constexpr size_t most = 50;
    if (items.size() > most) {
      addOnce(report.notices,
              fmt::format("The change is large, so only the first {} tests or files "
                          "of each kind were checked.",
                          most));
      items.resize(most);
    }
    return items;
  }

  Recipe recipeWith(const Strings &settings) const {
    BuildOptions options = bisecting.build;
    append(options.cmakeArguments, settings);
    return recipeOf(UserBuild(bisecting.buildDirectory, context.requireRepository()), options, {},
                    merged);
  }

  void addReasoned(Failure failure, Diagnosis diagnosis, const Remedy &remedy) {
    Verdict verdict = {
        .status = Status::Found, .commits = {summarise(range.bad())}, .reasoned = true};
    verdict.diagnosis = std::move(diagnosis);
    savePatch(remedy, merged, merged.commit, context.resultsFolder(), verdict);
    failure.signature.add("test", failure.title());
    report.findings.push_back({.failure = std::move(failure), .verdict = std::move(verdict)});
  }

  /// Those that the test had before are not this change's doing.
  std::vector<UnguardedBackend> newlyUnguarded(const LitTest &test) const {
    std::vector<UnguardedBackend> backends = unguardedBackends(test, merged, rules);
    if (const auto text = before.read(test.path))
      for (const UnguardedBackend &old :
           unguardedBackends(LitTest::parse(test.path, *text), before, rules))
        std::erase_if(backends, [&](const UnguardedBackend &one) {
          return one.backend == old.backend && one.isCertain && old.isCertain;
        });
    return backends;
  }

  bool lacksRequiresForCertain(const LitTest &test) {
    Strings names;
    Strings features;
    for (const auto &[backend, isCertain] : newlyUnguarded(test)) {
      addOnce(names, isCertain ? backend->name : "");
      addOnce(features, isCertain ? featureOf(*backend) : "");
    }
    if (names.empty())
      return false;
    const std::string directive = "REQUIRES: " + join(features, ", ");
    addReasoned({.test = test.path},
                {Cause::MissingRequires,
                 fmt::format("A RUN line generates code for {}, which many bots do not build.",
                             join(names, " and ")),
                 fmt::format("Add '{}' to {}.", directive, test.path)},
                {withDirective(test, merged, directive)});
    return true;
  }

  /// One run says whether a bisection is worth it. Returns whether that blames the change.
  bool confirm(const Trial &trial, LocalExecutor &executor, const std::string &where) {
    announce(fmt::format("checking {}{}", trial.check.path, where));
    const RunResult result = executor.run({trial}, {}).front();
    if (result.kind == RunResult::Kind::Untestable &&
        result.obstacle != RunResult::Obstacle::Unsupported)
      addOnce(report.notices, fmt::format("{} could not be run{}: {}.", trial.check.path, where,
                                          result.whyUntestable()));
    if (result.kind != RunResult::Kind::Failed || result.expected || result.failures.empty())
      return false;
    std::vector<Finding> findings = {{result.failures[0]}};
    Finding &finding = findings[0];
    finding.verdict = decide({context, bisecting, origin, findings, merged.repository, range},
                             {{0, finding.failure, trial.check}}, executor, journal)
                          .at(0)
                          .verdict;
    const Verdict &verdict = finding.verdict.value();
    if (verdict.status == Status::Interrupted)
      throw Error(fmt::format("the check did not finish. {}", join(verdict.notes, " ")));
    if (verdict.status != Status::Found && !verdict.neverPassed)
      return false;
    report.findings.push_back(std::move(finding));
    return true;
  }

  static Trial trialOf(const LitTest &test, const std::string &commit) {
    return {.source = {commit}, .check = {&litTestCheck, test.path}};
  }

  bool failsInUsualBuild(const LitTest &test) {
    Trial trial = trialOf(test, merged.commit);
    if (confirm(trial, usual.value(), ""))
      return true;
    trial.after = {trialOf(test, before.commit)};
    return mayMeetOldOutput(test, before) &&
           confirm(trial, usual.value(), " on the Output/ that its former text leaves");
  }

  void tryWithoutBackends(const LitTest &test) {
    const Strings settings = recipeWith({}).settings;
    for (const auto &[backend, isCertain] : newlyUnguarded(test)) {
      // A build that lacks it has just run the test.
      if (!buildsBackend(settings, backend->name).value_or(true))
        continue;
      Strings others = split(settingOf(settings, "LLVM_TARGETS_TO_BUILD").value_or(""), ";");
      std::erase_if(others, [&, name = backend->name](const std::string &other) {
        return other == name || rules.backendNamed(other) == nullptr;
      });
      usual.reset();
      bool fails = false;
      {
        LocalExecutor without(workspace,
                              recipeWith({"-DLLVM_TARGETS_TO_BUILD=" + join(others, ";")}), rules);
        fails = confirm(trialOf(test, merged.commit), without,
                        fmt::format(" without the {} target", backend->name));
      }
      usual.emplace(workspace, recipeWith({}), rules);
      if (fails)
        return;
    }
  }

  void checkLinks() {
    Strings sources;
    for (const FileChange &change : changes)
      if (change.path.starts_with("llvm/lib/") && change.path.ends_with(".cpp") &&
          !change.after.id.empty())
        sources.push_back(change.path);
    if (sources.empty())
      return;
    const SourceIndex index(merged, sourceRootsFor(merged, rules, sources), context.indexCache());
    for (const std::string &source : limited(sources)) {
      announce(fmt::format("checking the libraries that {} uses", source));
      const auto use = newUnlinkedUse(source, before, merged, index, usual.value());
      if (!use)
        continue;
      auto [diagnosis, remedy] = reasonAboutLink(use->first, use->second, merged, index);
      diagnosis.why += " Bots that build shared libraries will fail to link it.";
      Failure failure = {.kind = FailureKind::Link};
      failure.target = use->first.library.name;
      failure.file = source;
      failure.symbols = {use->second.symbol};
      addReasoned(std::move(failure), std::move(diagnosis), remedy);
    }
  }

  const Context &context;
  const Rules &rules;
  Workspace &workspace;
  Report &report;
  const Origin &origin;
  const Tree before;
  const Tree merged;
  const CommitRange range;
  const std::vector<FileChange> changes;
  Mapper mapper;
  Journal journal;
  BisectOptions bisecting;
  /// In the user's own configuration. Empty without a build of theirs.
  std::optional<LocalExecutor> usual;
};

} // namespace

Report checkChange(const Context &context, const CheckOptions &options) {
  const Repository &user = context.requireRepository();
  const std::string change = user.resolve(options.revision, "revision");
  const auto [base, fork] = baseAndFork(user, change, options.base);
  Workspace workspace(context.workDirectory, user);
  Report report;
  Origin &origin = report.origin;
  origin.good = fork;
  origin.bad = change;
  if (base != fork) {
    if (const auto merge = mergeOf(workspace.repository(), base, change)) {
      origin.good = base;
      origin.bad = *merge;
      origin.head = change;
    } else {
      report.notices.push_back(fmt::format(
          "The change conflicts with {}, so it was checked alone; rebase it.", shortId(base)));
    }
  }
  // As in premerge, this is the newest commit that the change has been tested with.
  origin.base = fork;
  ChangeCheck(context, options, workspace, report).run();
  for (Finding &finding : report.findings)
    for (CommitSummary &commit : finding.verdict.value().commits)
      if (commit.id == origin.bad)
        commit = summarise(user.commit(change));
  if (!origin.head.empty() && !report.findings.empty())
    report.notices.push_back(fmt::format(
        "The change was merged onto {}, so rebase it before you apply a patch.", shortId(base)));
  return report;
}

} // namespace culprit
