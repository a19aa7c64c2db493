#pragma once

#include "build/Reuse.h"

namespace culprit {

/// Lets a site's build copy outputs from the user's build instead of making them. Ninja runs a
/// manifest in which each command first looks for a script that does the copying, so it still
/// decides what is out of date, and keeps its own records.
class WarmStart {
public:
  explicit WarmStart(const UserBuild &user) : user(user) {}

  /// Offers what can be reused for `targets` at a configured site. Returns the files that have to
  /// be generated first, after which it is to be called again with those added to `generated`.
  Strings offer(const BuildSite &site, const Strings &targets, const Strings &generated);
  /// The command that starts Ninja at the site that was last offered to.
  Strings ninja(const BuildSite &site) const;
  /// Whether commands run under the user's paths, and so print those.
  bool compilesAtUserPaths() const { return atUserPaths; }
  /// The build has a precompiled header, and no input has changed unseen since the user's.
  bool mayUseDirectMode() const { return usesDirectMode; }
  /// A sentence on what the first build could reuse, or "".
  const std::string &summary() const { return firstOffer; }

private:
  void writeManifest(const BuildSite &site) const;
  std::string copyScript(const BuildSite &site, const Edge &edge,
                         const UserOutputs::Record &record) const;

  const UserBuild &user;
  std::optional<UserOutputs> outputs;
  bool atUserPaths = false;
  bool usesDirectMode = false;
  std::optional<Manifest> manifest;
  std::int64_t manifestTime = 0;
  std::set<fs::path> scripts;
  std::string firstOffer;
};

/// Runs a build in a mount namespace in which a site's folders also have the user's paths. ccache
/// knows a command by its paths, so that is the only way to hit what the user has compiled.
class UserPaths {
public:
  /// False where the user has no ccache, or where the system or the layout rules it out.
  static bool canWork(const UserBuild &user, const BuildSite &site);

  UserPaths(const UserBuild &user, const BuildSite &site) : user(user), site(site) {}

  /// Where the user's own build folder can be read in there.
  fs::path viewOfUserBuild() const { return site.scratch / "user-build-view"; }
  /// Goes in front of the command that is to run in there.
  Strings launcher() const;
  /// A compiler's command as the user's build would run it.
  std::string commandOf(const Edge &edge) const;
  /// Respells the header that CMake wrote for the edge to precompile. An earlier run may have had
  /// the namespace where this one has not.
  void adaptPrecompiledHeader(const Edge &edge, bool inNamespace) const;

private:
  Moves toUsers() const { return {{site.build, user.build}, {site.source, user.checkout}}; }

  const UserBuild &user;
  const BuildSite &site;
};

} // namespace culprit
