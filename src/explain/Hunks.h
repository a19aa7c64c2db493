#pragma once

#include "explain/Remedy.h"
#include "search/Subset.h"

namespace culprit {

/// The hunks of a guilty commit, as the edits that undo them in `commit`, and what reading says of
/// them.
class Hunks {
public:
  Hunks(const Blame &blame, std::string commit, const Overlay &undone);

  size_t size() const { return edits.size(); }
  Subset all() const;
  /// The files after these hunks are undone.
  Overlay undo(const Subset &subset) const;
  /// Grouped by function. Those that the test ran, or that share the failure's words, come first.
  std::vector<Member> ranked() const;
  /// The other hunks that the errors of building `subset` point at.
  Subset calledForBy(const std::vector<Failure> &errors, const Subset &subset) const;
  std::vector<GuiltyHunk> describe(const Subset &subset) const;

private:
  double cluesOf(size_t index, const Strings &words) const;

  const Blame &blame;
  std::string commit;
  std::vector<LineEdit> edits;
  /// The function or other definition around each edit, or "".
  Strings functions;
  std::map<std::string, std::string> texts;
};

/// Gives the explanation the fewest of the guilty commit's hunks whose undoing makes the test pass.
/// With `wantsPatch`, returns their undoing at the bad end.
Remedy narrow(const Blame &blame, bool wantsPatch, Explained &explained);

} // namespace culprit
