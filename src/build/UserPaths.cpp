#include "build/WarmStart.h"

#include "text/Regex.h"

#include <fmt/format.h>

namespace culprit {

bool UserPaths::canWork(const UserBuild &user, const BuildSite &site) {
  // sccache compiles in a server, which would see the user's own files at those paths.
  static const Regex ccache(R"(^-D(?:CMAKE_CXX_COMPILER(?:_LAUNCHER)?:\w+=(?:.*[/;])?ccache\b|)"
                            R"(LLVM_CCACHE_BUILD:\w+=(?i:ON|TRUE|YES|1)$))");
  static const Regex plain(R"(^[\w/.@-]+$)");
  const std::string checkout = user.checkout;
  const std::string build = user.build;
  const std::string own = site.source.parent_path();
  const auto wouldBeHidden = [&](const std::string &setting) {
    return !setting.starts_with("-DCMAKE_INSTALL_PREFIX:") &&
           movePaths(setting, {{checkout, ""}}) != setting;
  };
  return std::ranges::any_of(user.cache, [](auto &setting) { return ccache.matches(setting); }) &&
         std::ranges::none_of(user.cache, wouldBeHidden) && plain.matches(checkout + build + own) &&
         !isUnder(own, checkout) && !isUnder(own, build) && !isUnder(checkout, build) &&
         findProgram("unshare") &&
         run({.arguments = {"unshare", "-Urm", "mount", "-n", "--rbind", own, checkout}})
             .succeeded();
}

Strings UserPaths::launcher() const {
  makeDirectories(viewOfUserBuild());
  return {"unshare",
          "-Urm",
          "sh",
          "-ec",
          fmt::format("mount -n --rbind {0} {1}; mount -n --rbind {2} {3}; mkdir -p {0}; "
                      "mount -n --rbind {4} {0}; exec \"$@\"",
                      user.build.string(), viewOfUserBuild().string(), site.source.string(),
                      user.checkout.string(), site.build.string()),
          "sh"};
}

std::string UserPaths::commandOf(const Edge &edge) const {
  // A path that is compiled in is used outside the namespace.
  static const Regex word(R"( *[^ ]+)");
  std::string command;
  for (const Match &match : word.searchAll(edge.command))
    command += trimLeft(match[0]).starts_with("-D") ? match.str(0) : movePaths(match[0], toUsers());
  // Ninja is to watch the site's files. With base_dir, ccache leaves relative paths.
  return fmt::format(R"(cd {0} && {1} && sed -i -E 's#(^| )\.\./#\1{0}/../#g; )"
                     R"(:up; s#/[^/ ]+/\.\./#/#; t up; )"
                     R"(s#(^| ){0}/#\1{2}/#g; s#(^| ){3}/#\1{4}/#g' {5})",
                     user.build.string(), command, site.build.string(), user.checkout.string(),
                     site.source.string(), edge.depfile);
}

void UserPaths::adaptPrecompiledHeader(const Edge &edge, bool inNamespace) const {
  const fs::path header = (site.build / edge.outputs[0]).replace_extension();
  const auto text = readFile(header);
  const fs::path original = header.string() + ".culprit-original";
  if (!text)
    return;
  const std::string moved = movePaths(*text, toUsers());
  if (inNamespace && moved != *text) {
    writeFile(original, *text);
    writeFile(header, moved);
  } else if (const auto own = readFile(original);
             !inNamespace && own && movePaths(*own, toUsers()) == *text) {
    writeFile(header, *own);
  }
}

} // namespace culprit
