#pragma once

#include "bisect/Bearing.h"
#include "culprit/model/Report.h"
#include "search/Transplant.h"

namespace culprit {

/// A short history that exists only in culprit's repository. It runs through the user's built
/// commit, and each of its other commits makes the change of a real one.
struct ShortHistory {
  CommitRange range;
  /// The last position that the built commit has, and how many older commits its good end adds.
  size_t built = 0;
  size_t older = 0;
  /// What it has of each real commit: the files whose changes it makes, or all if none are named.
  std::map<std::string, Strings> added;
  /// The last position of the whole range that the built commit has and that could not be undone.
  size_t lastStuck = 0;
};

/// What a short history lacks of the commits after a suspect. One of them may have mended the
/// suspect's failure, before another brought it back.
struct LeftOut {
  /// By commit, the files whose changes reach the test. Nobody is blamed while there are any.
  std::map<std::string, Strings> reaching;
  /// Those of them whose code ran until the history left it idle, as it would a mend.
  std::set<std::string> idled;
  /// Some other change may matter in a way that neither reading nor the trace shows.
  bool hasUnseen = false;
  /// These reach the test too, and are too dear to add for so small a chance.
  Strings spared;

  bool isUnchecked() const { return hasUnseen || !spared.empty(); }
  /// Spares those of the `dear` commits that are unlike a mend of the one at `guilty`. They come
  /// after it and change none of its files, they are not among the first `suspects`, and no later
  /// commit undoes their lines or leaves them idle.
  void spare(const Strings &dear, size_t guilty, const RangeTrials &whole,
             const std::vector<Suspect> &suspects);
};

/// `position` is in the `whole` range. `bearing` is by the run at the history's end,
/// and `onBuilt` by one on the built commit, if that was traced.
LeftOut leftOutAfter(size_t position, const RangeTrials &whole, const std::string &built,
                     const ShortHistory &history, const Bearing &bearing, const Bearing *onBuilt);

/// A guilty commit that was found in one.
struct Transplanted {
  std::string built;
  ShortHistory history;
  SearchResult result;
  /// As in LeftOut.
  Strings spared;
};

/// What lies between the user's built commit and the bad end, and what adding each part costs.
class NearBuild {
public:
  NearBuild(const RangeTrials &whole, std::string built);

  /// Whether the two may be many objects apart.
  bool mayBeFar() const;
  /// The built commit, with the test and its inputs as the bad end has them.
  const std::string &base() const { return withTest; }
  /// Prices and ranks the commits by the build and the trace of `base()`.
  void weigh(const Bearing &bearing, const std::vector<Suspect> &suspects);
  /// What `weigh` was given, unless it had no trace.
  const Bearing *tracedRun() const { return onBuilt->trace.functionsRun() > 0 ? onBuilt : nullptr; }
  std::vector<Subset> rounds() const { return roundsOfTransplants(transplants, catchUp); }

  /// Adds the `chosen` commits to the base. With `undoes`, the history starts before those of the
  /// range that the base has. `chosen` gains what its commits need to merge, and loses those that
  /// still conflict. Empty where no commit is left that could be blamed.
  std::optional<ShortHistory> historyOf(Subset &chosen, bool undoes);
  /// Brings the commits that declare what the compiler misses, or else drops those that do not
  /// compile. Returns whether `chosen` has changed.
  bool mend(Subset &chosen, const std::vector<Failure> &errors) const;
  /// The commits that are left out, and would compile many files.
  Strings tooDear(const Subset &chosen, const LeftOut &leftOut) const;
  /// Brings what is left out. Of a commit that reaches the test by .cpp files alone, it first takes
  /// only those. Returns false where that is too dear, or has been tried.
  bool bringLater(Subset &chosen, const LeftOut &leftOut);
  /// How long the objects take that only a change to a table is thought to make stale.
  double secondsOfTables(const Subset &chosen) const;

  const std::string built;
  /// What building the bad end would compile, and how long that would take on one core.
  size_t catchUp = 0;
  double catchUpSeconds = 0;

private:
  struct Between {
    GitCommit commit;
    std::vector<FileChange> changes;
    /// In the whole range. It is 0 for a commit that cannot be blamed here.
    size_t position = 0;
    /// The only files to take of it; empty for all.
    Strings part;
    bool wasAskedForWhole = false;
  };

  /// The commit as it is taken once these files of it are needed too.
  static Between askedFor(Between one, const Strings &paths);
  std::optional<std::string> edited(const std::string &commit, Edit::Kind kind,
                                    const Between &one) const;
  bool touches(size_t index, const std::string &path) const;
  /// What adding the commit, or its part, makes stale.
  std::vector<size_t> objectsFor(const Between &one) const;
  /// Adds `needed` unless that is dear.
  bool bring(Subset &chosen, const Subset &needed) const;
  /// The state after each commit, with its index.
  std::vector<std::pair<std::string, size_t>> addAll(Subset &chosen);

  const RangeTrials &whole;
  const Repository &repository;
  const Bearing *onBuilt = nullptr;
  std::shared_ptr<const BuildGraph> graph;
  std::vector<FileChange> differences;
  std::string withTest;
  size_t testChangedAt = 0;
  /// Oldest first. `transplants` corresponds to `lacking`.
  std::vector<Between> present;
  std::vector<Between> lacking;
  std::vector<Transplant> transplants;
  Subset unmerged;
};

} // namespace culprit
