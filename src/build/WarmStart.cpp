#include "build/WarmStart.h"

#include "culprit/support/Error.h"
#include "model/CMakeSettings.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <array>
#include <fmt/format.h>

namespace culprit {
namespace {

constexpr auto manifestFile = "CMakeFiles/culprit-build.ninja";
constexpr auto scriptFolder = "CMakeFiles/culprit-reuse";

std::string scriptOf(const Edge &edge) { return joinPath(scriptFolder, digest({edge.outputs[0]})); }

std::string forShell(const std::string &word) { return shellJoin({word}); }

/// A setting may send outputs to a fixed folder, where they would replace the user's.
void requireOwnOutputs(const Manifest &manifest, const BuildSite &site, const UserBuild &user) {
  for (const Edge &edge : manifest.edges)
    for (const std::string &output : edge.outputs)
      if (!edge.isPhony() && output.starts_with('/') && !isUnder(output, site.source.string()))
        throw Error(fmt::format("with the settings of {}, the build would overwrite {}; use "
                                "--no-build-dir instead, or change that setting with --cmake-arg",
                                user.build.string(), output));
}

std::string whyLittleIsReused(const Reuse &reuse) {
  constexpr std::array reasons = {
      "are missing or out of date in your build, as after a checkout, even one that came back",
      "are compiled with another command here", "read files that differ in this commit"};
  const auto &[obstacle, count] =
      *std::ranges::max_element(reuse.obstacles, {}, [](auto &one) { return one.second; });
  return fmt::format(" Most of the rest {}.{}", reasons.at(static_cast<size_t>(obstacle)),
                     reuse.secondsToCompile < 1
                         ? ""
                         : fmt::format(" Compiling them took your build {} of one core.",
                                       formatDuration(reuse.secondsToCompile)));
}

} // namespace

void WarmStart::writeManifest(const BuildSite &site) const {
  const UserPaths paths(user, site);
  const bool addsCache =
      !settingOf(user.cache, "CMAKE_CXX_COMPILER_LAUNCHER") && findProgram("ccache").has_value();
  std::string text;
  size_t copied = 0;
  for (const Edge &edge : manifest->edges) {
    if (edge.command.empty() || edge.depfile.empty())
      continue;
    std::string command = edge.command;
    if (edge.compiles() && atUserPaths)
      command = paths.commandOf(edge);
    else if (edge.compiles() && addsCache && command.starts_with('/') &&
             !contains(command, "ccache"))
      command.insert(0, "ccache ");
    if (edge.compiles() && !edge.outputs[0].ends_with(".o"))
      paths.adaptPrecompiledHeader(edge, atUserPaths);
    text.append(manifest->text, copied, edge.variables - copied);
    copied = edge.variables;
    text += fmt::format("  command = [ -e {0} ] && sh -e {0} || ({1})\n", scriptOf(edge),
                        replaceAll(command, "$", "$$"));
  }
  writeFile(site.build / manifestFile, text.append(manifest->text, copied));
}

std::string WarmStart::copyScript(const BuildSite &site, const Edge &edge,
                                  const UserOutputs::Record &record) const {
  const fs::path from = atUserPaths ? UserPaths(user, site).viewOfUserBuild() : user.build;
  std::string script;
  // A generated file that stays as it was causes no compiling.
  for (const std::string &output : edge.outputs)
    script += fmt::format(
        "{3}cp --remove-destination {0} {1}\n[ ! {0} -nt {2} ]\n", forShell(from / output),
        forShell(output), forShell(outputs->marker),
        edge.generates() ? shellJoin({"cmp", "-s", from / output, output}) + " || " : "");
  const std::string checkout = user.checkout / "";
  const auto escaped = [](const std::string &path) { return replaceAll(path, " ", "\\ "); };
  std::string rule = escaped(edge.outputs[0]) + ":";
  for (const UserOutputs::Input *input : record.inputs)
    rule += " " + escaped(input->name.starts_with(checkout)
                              ? joinPath(site.source.string(), input->name.substr(checkout.size()))
                              : input->name);
  if (const std::string_view folder = dirName(edge.depfile); edge.generates() && !folder.empty())
    script += fmt::format("mkdir -p {}\n", forShell(std::string(folder)));
  return script + fmt::format("printf '%s\\n' {} >{}\n", forShell(rule), forShell(edge.depfile));
}

Strings WarmStart::offer(const BuildSite &site, const Strings &targets, const Strings &generated) {
  showStatus(site.label + ": comparing with your build");
  if (!outputs) {
    outputs.emplace(user, site.scratch / "user-build");
    atUserPaths = UserPaths::canWork(user, site);
  }
  if (!manifest || manifest->folder != site.build) {
    fs::remove_all(site.build / scriptFolder);
    scripts.clear();
    manifestTime = 0;
  }
  if (const auto time = modificationTime(site.build / "build.ninja"); time != manifestTime) {
    requireOwnOutputs(manifest.emplace(site.build), site, user);
    writeManifest(site);
    manifestTime = time;
  }

  const Reuse reuse(user, *outputs, site, *manifest, targets, generated);
  usesDirectMode = reuse.hasPrecompiledHeader && !reuse.hasUnseenChange;
  std::set<fs::path> stale = std::exchange(scripts, {});
  size_t objects = 0;
  for (const auto &[edge, record] : reuse.reusable) {
    const fs::path script = site.build / scriptOf(*edge);
    if (stale.erase(script) == 0)
      writeFile(script, copyScript(site, *edge, *record));
    scripts.insert(script);
    objects += edge->compiles() ? 1 : 0;
  }
  for (const fs::path &script : stale)
    fs::remove(script);
  if (firstOffer.empty() && reuse.toGenerate.empty()) {
    firstOffer = fmt::format("The first build could take {} of its {} from {}.", objects,
                             countOf(reuse.objects, "object"), user.build.string());
    if (2 * objects < reuse.objects)
      firstOffer += whyLittleIsReused(reuse);
    announce(firstOffer);
  }
  return reuse.toGenerate;
}

Strings WarmStart::ninja(const BuildSite &site) const {
  Strings command = atUserPaths ? UserPaths(user, site).launcher() : Strings();
  append(command, {ninjaOf(site.build), "-C", site.build, "-f", manifestFile});
  return command;
}

} // namespace culprit
