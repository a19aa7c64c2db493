#pragma once

#include "build/UnseenInputs.h"
#include "build/UserOutputs.h"

namespace culprit {

/// Decides which outputs of the user's build are what a site would make of its checkout now: those
/// with the same command, whose inputs are equal or are such outputs themselves.
class Reuse {
public:
  /// `generated` are the custom commands' outputs that have been brought up to date at the site.
  Reuse(const UserBuild &user, UserOutputs &outputs, const BuildSite &site,
        const Manifest &manifest, const Strings &targets, const Strings &generated);

  /// The objects and generated files that can be copied, with what the user's command read.
  std::map<const Edge *, const UserOutputs::Record *> reusable;
  /// Files that have to be generated at the site before more can be decided.
  Strings toGenerate;
  /// How many objects the targets need.
  size_t objects = 0;
  enum class Obstacle : std::uint8_t { OutOfDate, OtherCommand, OtherSource };
  /// How many of those cannot be copied for each reason.
  std::map<Obstacle, size_t> obstacles;
  /// How long those took to compile in the user's build.
  double secondsToCompile = 0;
  bool hasPrecompiledHeader = false;
  bool hasUnseenChange = false;

private:
  enum class Match : std::uint8_t { Same, Undecided, Different };

  void visit(const Edge &edge);
  /// Whether building it would compile an object that may yet turn out to be reusable.
  bool waits(const Edge &edge);
  Match compare(const Edge &edge);
  Match compare(const UserOutputs::Input &input);
  bool hasSameText(const UserOutputs::Input &input) const;
  bool hasSameCommand(const Edge &own, const Edge &users) const;

  const UserBuild &user;
  UserOutputs &outputs;
  const BuildSite &site;
  const Manifest &manifest;
  const Strings &generated;
  UnseenInputs unseen;
  std::unordered_map<const void *, Match> matches;
  std::unordered_map<const Edge *, bool> waiting;
  std::set<const Edge *> visited;
  std::set<const Edge *> awaited;
};

} // namespace culprit
