#include "check/CheckChange.h"

#include "build/Builder.h"
#include "check/EditedTests.h"
#include "check/OtherTests.h"
#include "check/Push.h"
#include "check/Reasoned.h"
#include "check/Risks.h"
#include "culprit/support/Error.h"
#include "git/WorkingTree.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// What the user wants checked.
struct Wanted {
  std::string tip;
  Base base;
  Overlay uncommitted;
};

Base parentAsBase(const Repository &user, const std::string &tip, const std::string &why) {
  const Strings parents = user.commit(tip).parents;
  if (parents.empty())
    throw Error(fmt::format("{} has no parent, so there is no change to check; pass --base, or run "
                            "'git fetch --unshallow' in a shallow clone",
                            shortId(tip)));
  return {parents[0], "its parent", why};
}

std::optional<Base> givenOrFoundBase(const Repository &user, const CheckOptions &options,
                                     const std::string &tip,
                                     const std::optional<Destination> &destination) {
  if (options.base.empty())
    return findBase(user, tip, destination);
  const std::string commit = user.resolve(options.base, "base");
  return Base{commit, commit == options.base ? shortId(commit) : options.base, "as --base says"};
}

std::vector<Wanted> whatIsWanted(const Repository &user, const CheckOptions &options) {
  constexpr auto noneFound = "as there is no upstream and no main branch to compare with";
  std::vector<Wanted> all;
  if (options.prePush || (options.revision.empty() && isPushOnStandardInput())) {
    for (const PushedRef &ref : readPushFromStandardInput()) {
      const std::string tip = user.resolve(ref.commit, "pushed commit");
      const auto base = givenOrFoundBase(user, options, tip, destinationOf(user, ref));
      all.push_back({tip, base ? *base : parentAsBase(user, tip, noneFound)});
    }
    return all;
  }
  const bool isNamed = !options.revision.empty();
  const std::string revision = isNamed ? options.revision : "HEAD";
  Wanted &wanted = all.emplace_back(Wanted{user.resolve(revision, "revision")});
  if (!isNamed && trim(user.git({"rev-parse", "--is-bare-repository"})) != "true")
    wanted.uncommitted = uncommittedFiles(user, wanted.tip);
  const auto base = givenOrFoundBase(user, options, wanted.tip, upstreamOf(user, revision));
  if (base && isNamed && isAncestor(user, wanted.tip, base->commit))
    wanted.base =
        parentAsBase(user, wanted.tip, fmt::format("as {} has the commit already", base->name));
  else if (base)
    wanted.base = *base;
  else if (!wanted.uncommitted.empty() && user.commit(wanted.tip).parents.empty())
    wanted.base = {wanted.tip, "HEAD", noneFound};
  else
    wanted.base = parentAsBase(user, wanted.tip, noneFound);
  return all;
}

std::string requireUserBuild(const Repository &user, const CheckOptions &options) {
  const std::string folder =
      options.buildDirectory.empty() ? findUserBuild(user).string() : options.buildDirectory;
  if (folder.empty())
    throw Error("no Ninja build of this checkout was found in or beside it, so nothing can be "
                "compiled or run; name one with --build-dir, or pass --no-build to only read the "
                "change");
  requireBuildTools();
  return UserBuild(folder, user).build;
}

/// Cheapest and most certain first.
void buildAndRun(const std::vector<LitTest> &tests, double budget, ChangeTrials &trials,
                 std::vector<Finding> &findings, Account &account) {
  const std::vector<FileChange> &files = trials.change.files;
  std::optional<Built> built;
  if (std::ranges::any_of(files, mayReachAnyTest, &FileChange::path)) {
    built = buildTouched(trials, account);
    if (!built) {
      account.omissions.push_back({"the tests", "the build fails"});
      return;
    }
    compileLikeOtherBots(built->touched.compiled, trials, account);
    std::ranges::move(findMissingLinks(built->touched.compiled, trials),
                      std::back_inserter(findings));
  }
  runEditedTests(tests, built ? built->touched.editedUnitTests : std::vector<Check>(), trials,
                 account);
  if (std::ranges::all_of(files, isOnlyForPeople, &FileChange::path))
    return;
  if (trials.hasFindings() || budget == 0)
    account.omissions.push_back({"the other tests",
                                 budget == 0 ? "--budget is 0" : "a failure had been found",
                                 Duty::Optional});
  else
    runOtherTests(built ? &*built : nullptr, budget, trials, account);
}

std::vector<Finding> checkOne(const Context &context, const CheckOptions &options,
                              Workspace &workspace, const Change &change, Account &account) {
  std::vector<Finding> findings;
  std::vector<LitTest> tests =
      testsChanged(change.origin.good, change.origin.bad, change.merged(), context.rules);
  const size_t edited = tests.size();
  std::erase_if(tests, [&](const LitTest &test) {
    const auto finding = findMissingRequires(test, change, context);
    if (finding)
      findings.push_back(*finding);
    return finding.has_value();
  });
  if (edited > 0 && (options.noBuild || !findings.empty()))
    account.checked.push_back("the text of " + countOf(edited, "edited test"));
  if (options.noBuild) {
    account.omissions.push_back(
        {"the build and the tests", "--no-build asks for reading alone", Duty::Optional});
  } else {
    BisectOptions bisecting;
    bisecting.build = options.build;
    bisecting.buildDirectory = options.buildDirectory;
    ChangeTrials trials(context, std::move(bisecting), workspace, change, findings);
    buildAndRun(tests, options.budgetMinutes * 60, trials, findings, account);
  }
  for (Finding &finding : findings)
    change.nameForPeople(finding.verdict.value());
  return findings;
}

} // namespace

CheckReport checkChange(const Context &context, const CheckOptions &given) {
  const Repository &user = context.requireRepository();
  const std::vector<Wanted> all = whatIsWanted(user, given);
  CheckOptions options = given;
  if (!options.noBuild && !all.empty())
    options.buildDirectory = requireUserBuild(user, given);
  Workspace workspace(context.workDirectory, user);
  const Repository &own = workspace.repository();
  CheckReport checked;
  Report &report = checked.report;
  for (const auto &[tip, base, uncommitted] : all) {
    Account &account = checked.accounts.emplace_back(Account{.base = base});
    const auto change = Change::onto(
        own, base.commit,
        uncommitted.empty() ? tip : commitOverlay(own, tip, uncommitted, "Uncommitted changes"),
        !uncommitted.empty());
    if (!change)
      continue;
    account.change = change->description();
    announce(fmt::format("checking {} against {}, {}", account.change, base.name, base.why));
    if (report.findings.empty())
      report.origin = change->origin;
    if (change->conflicts)
      account.omissions.push_back({"the merge onto " + base.name,
                                   "the change conflicts with it; rebase it", Duty::Optional});
    std::vector<Finding> findings = checkOne(context, options, workspace, *change, account);
    if (!change->origin.head.empty() && !findings.empty())
      addOnce(report.notices,
              fmt::format("The change was merged onto {}, so rebase it before you apply a patch.",
                          base.name));
    std::ranges::move(findings, std::back_inserter(report.findings));
  }
  return checked;
}

} // namespace culprit
