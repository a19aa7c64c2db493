#pragma once

#include "bisect/Bisection.h"
#include "culprit/support/Error.h"
#include "search/Transplant.h"

#include <random>

namespace culprit {

/// A stretch of positions, or of the runs that a machine makes.
struct Stretch {
  size_t from = 0;
  size_t until = 0;

  bool has(size_t at) const { return from <= at && at < until; }
};

/// A generated history whose answer is known. As a series and an executor, it is all that the real
/// engine sees of git and of the machine.
// NOLINTNEXTLINE(misc-multiple-inheritance): both are interfaces with a few defaults.
struct SimulatedHistory : Series, Executor {
  explicit SimulatedHistory(size_t commits, unsigned seed = 0)
      : known(commits + 1), random(seed), last(commits) {}

  /// Composes hazards at random.
  static SimulatedHistory generate(unsigned seed);

  size_t size() const override { return last; }
  std::optional<Trial> trialOf(const State &state) override;
  std::vector<Candidate> candidates(Experiment &experiment) override;
  bool canRevert(size_t position) override { return known[position].revertible; }
  double cost(const State &state) override;
  void markBuilt(const State &state) override { built.insert(state.position); }
  std::vector<size_t> rewritersOf(size_t position) override;
  bool mayMatter(size_t position) override;
  bool mayHaveMattered(size_t position) override { return isUsedOnce(position); }
  std::optional<Trial> newTestOnParent(size_t position) override;

  std::vector<RunResult> run(const std::vector<Trial> &trials, const Question &question) override;
  Terms termsFor(const Trial &trial, const Question &question) override;
  bool distrust(Doubt /*doubt*/) override { return false; }

  /// Runs the engine as a user would: again after each outage, with the same journal.
  Conclusion solve();
  /// `git bisect run`, with one run a commit. Returns the commit that it names, or 0.
  size_t bisectPlainly();
  /// Its hazards, for people.
  std::string describe() const;
  bool blamesWrongly(const Conclusion &conclusion) const;

  std::vector<Candidate> known;
  /// Each breaks the test alone. Oldest first.
  std::vector<size_t> culprits;
  /// How often the test fails without any of them, and with one.
  double rateBefore = 0;
  double rateAfter = 1;
  /// A commit that broke the test in the same way, until a later one mended it.
  Stretch mended;
  bool mendedInSameLines = false;
  /// An earlier commit without which the first culprit does no harm, or 0.
  size_t partner = 0;
  /// The partner broke the test by itself until this commit, whose mend the culprit takes away.
  size_t partnerMendedAt = 0;
  /// The commits that change code which the test runs. All that break or mend it are among them.
  std::set<size_t> reaching;
  /// The culprit leaves the code of the mend idle, so the bad end's trace does not show it.
  bool mendIsIdleAtEnd = false;
  /// The culprit undoes the lines of the partner's mend. Otherwise it defeats the mend from afar.
  bool mendIsUndone = false;
  Stretch unbuildable;
  Stretch markedXfail;
  Stretch withoutTest;
  /// In runs: every test fails as the culprit's does, or nothing can be run at all.
  Stretch brokenMachine;
  Stretch outage;
  /// An earlier bisection, which ends at this position, has left its runs in the journal.
  size_t earlierBadEnd = 0;
  /// The machine breaks for good between that bisection and this one.
  bool breaksInBetween = false;
  /// The user has a build from before the range, which lacks every commit of it. Adding one of the
  /// `heavy` ones would compile nearly everything.
  bool hasOlderBuild = false;
  std::set<size_t> heavy;
  /// The first few suspects, by reading.
  std::set<size_t> likely;
  /// An innocent commit that fails in the same way on a tree without the one that it relies on.
  size_t decoy = 0;
  size_t reliedOn = 0;
  bool decoyHasSameDetails = false;

  std::mt19937 random;
  size_t runs = 0;

private:
  /// Whether the test runs the commit's code anywhere in the range.
  bool isUsedOnce(size_t position) const;
  bool changesResult(size_t position) const;
  bool isUnlikeMend(size_t position, size_t guilty) const;
  RunResult runOne(const Trial &trial);
  Conclusion bisectUntilItEnds(Journal &journal);

  void addReaching(const std::vector<Transplant> &transplants, SearchResult &result,
                   Subset &chosen) const;
  /// Empty where adding commits to the older build settles nothing.
  std::optional<Conclusion> transplant(Experiment &experiment);

  std::set<size_t> leftOut;
  size_t last;
  std::set<size_t> built;
};

} // namespace culprit
