#pragma once

#include "build/Manifest.h"
#include "build/UserBuild.h"

namespace culprit {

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
