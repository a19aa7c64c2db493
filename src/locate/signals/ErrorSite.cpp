// Where the log itself points: the error's line, the stack frames and the failed object file.

#include "locate/signals/Signals.h"

#include "log/Paths.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool isInRepository(const Mapping &mapping, const std::string &path) {
  if (path.empty() || path.starts_with('/') || contains(path, ":"))
    return false;
  return mapping.rules.projectOf(path) != nullptr ||
         (mapping.tree != nullptr && mapping.tree->has(path));
}

/// A container or a cast that asserts was misused by its caller.
double blameShareOf(std::string_view path) {
  return contains(path, "/ADT/") || contains(path, "/Support/") || contains(path, "llvm/IR/") ? 0.3
                                                                                              : 1;
}

Strings definersOf(const Frame &frame, const SourceIndex &index) {
  const Strings parts = split(qualifiedName(frame.function), ":");
  if (parts.empty())
    return {};
  Strings files;
  if (parts.size() > 1) {
    const std::string &owner = parts[parts.size() - 2];
    files = index.filesWith(Role::Defines, owner + "::" + parts.back());
    if (files.empty())
      files = index.filesWith(Role::Class, owner);
  }
  return files.empty() ? index.filesWith(Role::Defines, parts.back()) : files;
}

/// "lib/X/CMakeFiles/Y.dir/Z.cpp.o" is built from Z.cpp in a folder that ends in lib/X.
void mapObjectFile(Mapping &mapping, const std::string &target) {
  static const Regex object(R"(^(?:tools/)?(.*?)/?CMakeFiles/[^/]+\.dir/(.*)\.(?:o|obj)$)");
  const Match match = object.search(target);
  if (!match || mapping.index == nullptr)
    return;
  const std::string ending = normalPath(joinPath(match[1], replaceAll(match[2], "__/", "../")));
  for (const std::string &path : mapping.index->files())
    if (path == ending || path.ends_with("/" + ending))
      mapping.add(path, 7, "it is the file being compiled");
}

} // namespace

void mapErrorSite(Mapping &mapping) {
  if (!mapping.subject.failure)
    return;
  const Failure &failure = *mapping.subject.failure;
  const bool inTest = failure.test.ends_with(baseName(failure.file));
  if (failure.kind != FailureKind::FileCheck && !inTest && isInRepository(mapping, failure.file))
    mapping.add(failure.file, 12 * (failure.isBuildFailure() ? 1 : blameShareOf(failure.file)),
                fmt::format("the error is at its line {}", failure.line));
  mapObjectFile(mapping, failure.target);

  double weight = 9;
  for (const Frame &frame : failure.frames) {
    Strings files = {frame.file};
    if (!isInRepository(mapping, frame.file))
      files = mapping.index != nullptr ? definersOf(frame, *mapping.index) : Strings();
    if (files.empty())
      continue;
    const double share = blameShareOf(files[0]);
    mapping.share(files, weight * share,
                  fmt::format("{} is on the stack", qualifiedName(frame.function)));
    weight *= 1 - share / 2;
  }
}

} // namespace culprit
