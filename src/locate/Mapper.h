#pragma once

#include "culprit/model/Report.h"
#include "locate/ChangeLog.h"
#include "locate/Diagnostics.h"
#include "locate/TestNames.h"

#include <span>

namespace culprit {

/// By file, how likely it is to be behind a failure. They add up to 1 at most.
using Chances = std::map<std::string, double>;

/// What to map: a test, a failure, or a failure with its test.
struct Subject {
  /// Without a text where the tree lacks the test; its commands are then the log's.
  LitTest test;
  std::optional<Failure> failure;
  /// The commit up to which history counts. The tree's own by default.
  std::string historyUpTo;
  /// One text of the test runs at every commit, so edits to it mean nothing.
  bool pinned = false;
  /// Of other tests that failed in the same log, which usually have the same cause.
  std::vector<Chances> otherFailures;
};

/// The subject for a failure, with its test read from `tree` if there is one.
Subject subjectOf(const Failure &failure, const Tree *tree, const Rules &rules);
/// The same with the test's text at hand.
Subject subjectOf(const Failure &failure, LitTest test);

/// Names that tell this subject from others: around the failing CHECK line, in the error, or
/// (for a test alone) all through the test.
Vocabulary vocabularyOf(const Subject &subject);

/// Only those of the failure itself and of the lines around it.
Vocabulary vocabularyOfFailure(const Subject &subject, const TestNames &names);

/// The failing CHECK line with a few on each side. Empty where the test lacks that line.
std::string linesAroundFailure(const Subject &subject);

/// The names that the test checks or calls. Those of the function that failed weigh more.
TestNames namesOf(const Subject &subject);

/// The function that holds the failing line, with the comments above it. In other languages than
/// IR, the lines around that one.
std::string failingPartOf(const Subject &subject);

/// The code of the function that failed, or else the start of the test's, without comments.
std::string inputOf(const Subject &subject);

/// The test's back ends, or else the one that a crash names.
std::vector<const Backend *> backendsOf(const Subject &subject, const Rules &rules);

/// What a signal goes by.
enum class Basis : std::uint8_t {
  /// This and the next work without a tree.
  Log,
  Rules,
  Tree,
  History,
  /// What is too weak to point at a file, such as its size or its words. It only orders the files
  /// that other signals have found.
  Prior
};

struct Mapping;
struct Signal {
  std::string_view name;
  void (*apply)(Mapping &);
  Basis basis;
  /// Multiplies the strength of its evidence.
  double weight;
};
std::span<const Signal> allSignals();

struct ScoredSignal {
  const Signal *signal;
  double strength;
  /// Empty where it is a reason that nobody would accept by itself.
  std::string why;

  double score() const { return strength * signal->weight; }
};
using EvidenceByFile = std::map<std::string, std::vector<ScoredSignal>>;

/// The files worth showing, best first: those that have a reason and are not far behind the best.
std::vector<ImplementationFile> bestFiles(const EvidenceByFile &evidence, size_t limit);

Chances chancesOf(const EvidenceByFile &evidence);

/// Finds the files that implement a test or that a failure points at.
class Mapper {
public:
  /// Without a tree, only the log and the rules are used.
  Mapper(const Rules &rules, std::optional<Tree> tree, fs::path cache);

  /// Best first.
  std::vector<ImplementationFile> map(const Subject &subject, size_t limit);
  EvidenceByFile evidenceFor(const Subject &subject);
  /// Null without a tree.
  const SourceIndex *indexFor(const Subject &subject);
  /// Needs a tree.
  ChangeLog &history();
  /// Goes on with another commit of the same repository, and reads only what differs there.
  void moveTo(const std::string &commit);

private:
  const Rules &rules;
  std::optional<Tree> tree;
  fs::path cache;
  std::map<Strings, std::unique_ptr<SourceIndex>> indexes;
  std::optional<ChangeLog> changeLog;
  NeighbourTests neighbours;
  Diagnostics diagnostics;
};

/// "Name (area)" for the areas that the best of `files` belong to, from the tree's Maintainers
/// files. Names only, so that pasting a report notifies nobody.
Strings maintainersOf(const std::vector<ImplementationFile> &files, const Tree &tree);

} // namespace culprit
