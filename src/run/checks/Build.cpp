// Whether one output of the build compiles or links.

#include "run/Check.h"

#include "build/LlvmSettings.h"
#include "build/Ninja.h"
#include "text/Display.h"

namespace culprit {
namespace {

/// This host's name for an output that a Windows or macOS bot built.
std::string localTarget(std::string_view target) {
  if (consumeSuffix(target, ".obj"))
    return std::string(target) + ".o";
  consumeSuffix(target, ".exe");
  // A log is other people's text, and this becomes an argument of Ninja's.
  return target.starts_with('-') ? "" : std::string(target);
}

std::optional<Check> buildOfFailure(const Failure &failure, const Tree * /*tree*/,
                                    const Rules & /*rules*/) {
  return failure.isBuildFailure()
             ? std::optional(Check{&buildCheck, failure.file, localTarget(failure.target)})
             : std::nullopt;
}

void needsOfBuild(const Check &check, const TestReader & /*read*/, const Rules &rules,
                  Needs &needs) {
  // One object needs no back end but its own. BOLT and parts of MLIR are not built without the
  // host's. A link may need any.
  if (const Backend *host = backendOfThisMachine(rules);
      needs.backends.empty() && host != nullptr && check.target.ends_with(".o"))
    needs.backends.push_back(host);
  needs.targets = [check](const TargetExists &exists, const BuildSite &site, bool) {
    // A file that moved has its object elsewhere, and the library that it left says nothing of it.
    const bool moved = check.target.ends_with(".o") && !exists(check.target);
    const std::string object = moved ? objectOf(site, check.path) : "";
    return Strings{object.empty() ? targetFor(check.target, exists) : object};
  };
}

/// The file that the failing object is compiled from, if the range touches it.
std::string sourceOfObject(const CommitRange &range, const Check &check) {
  const std::string_view name = stem(check.target);
  if (baseName(check.path) == name)
    return check.path;
  for (size_t position = range.size(); position > 0; --position)
    for (const FileChange &change : range.changes(position))
      if (change.before.id.empty() && baseName(change.path) == name)
        return change.path;
  return "";
}

void followObject(const Repository & /*repository*/, const CommitRange &range,
                  const Failure & /*failure*/, RenamedCheck &renamed) {
  const Check &check = renamed.checks.back();
  const std::string source = check.target.ends_with(".o") ? sourceOfObject(range, check) : "";
  const Strings names = source.empty() ? Strings() : range.namesOf(source);
  for (size_t position = 0; position < names.size(); ++position)
    if (!names[position].empty() && names[position] != source)
      renamed.checks[position].path = names[position];
}

std::optional<Strings> commandsOfBuild(const Check &check, const LitTest & /*test*/,
                                       const std::string &build, const Tree * /*tree*/,
                                       const Rules & /*rules*/) {
  static const Regex linked(
      R"(^(?:bin/([^/]+?)(?:-\d+)?|lib/lib([^/.]+)\.(?:a|so[\w.]*|dylib))$|CMakeFiles/([^/]+)$)");
  // Any other name is another build system's, or has a version number.
  static const Regex ofNinja(R"(CMakeFiles/|\.inc$|Tests$|\.__build__)");
  const Match match = linked.search(check.target);
  if (!match && !ofNinja.matches(check.target))
    return std::nullopt;
  return Strings{
      shellJoin({"ninja", "-C", build, match ? std::string(match.firstGroup()) : check.target})};
}

} // namespace

const CheckKind buildCheck = {.name = "build",
                              .forFailure = buildOfFailure,
                              .needs = needsOfBuild,
                              .followRenames = followObject,
                              .commands = commandsOfBuild};

} // namespace culprit
