// A failed build command whose output no other format knows, or that the log cut off.

#include "log/formats/Formats.h"

namespace culprit {
namespace {

/// MSBuild names a command that failed only after its output, and by a rule file.
bool readMsBuild(const Evidence &evidence, Failure &failure) {
  static const Regex gaveUp(
      R"(: error MSB\d+: ((?:Custom build for '[^;']*?([^\\/;']+)\.rule)?.*?)(?: \[[^\]]*proj\])?$)");
  static const Regex cannotRun(R"('[^']*' is not recognized as an internal or external command)");
  const Match match = evidence.kind == Block::Kind::Loose ? evidence.find(gaveUp) : Match();
  if (!match)
    return false;
  failure.target = match[2];
  failure.message = evidence.find(cannotRun) ? evidence.find(cannotRun)[0] : match[1];
  failure.kind = failure.target.ends_with(".inc") ? FailureKind::TableGen : FailureKind::ExitCode;
  if (!failure.target.empty())
    setKind(failure, failure.kind);
  failure.signature.add("target", stem(failure.target));
  return true;
}

bool readEdge(const Evidence &evidence, Failure &failure) {
  // These run lit or another build, whose failures the log shows on their own.
  static const Regex wrapper(
      R"((?:^|/)check-[\w-]+(?:\.util)?$|-stamps/|/stamps?/|^build\.ninja$|^runtimes/CMakeFiles/[^/]+$)");
  static const Regex runsOthers(R"(llvm-lit|lit\.py|cmake(?:\.exe)?"? --build)");
  static const Regex runsTableGen(R"(-tblgen(?:\.exe)?"? -)");
  static const Regex object(R"(\.(?:o|obj|pch|gch)$)");
  static const Regex compiling(R"(^ERROR: \S+ Compiling )");
  static const Regex linked(
      R"((?:^|/)bin/[^/]+$|\.(?:a|so|dylib|dll|exe|lib)(?:\.[\w.]+)?$|Tests$)");
  if (readMsBuild(evidence, failure))
    return true;
  if (evidence.kind != Block::Kind::Edge || wrapper.matches(failure.target) ||
      evidence.find(runsOthers))
    return false;
  if (object.matches(failure.target) || evidence.find(compiling))
    failure.kind = FailureKind::Compile;
  else if (failure.target.ends_with(".inc"))
    failure.kind = FailureKind::TableGen;
  else
    failure.kind = linked.matches(failure.target) ? FailureKind::Link : FailureKind::ExitCode;
  // The first two lines are "FAILED:" and the command.
  for (size_t index = 2; index < evidence.output.size() && !failure.cut; ++index)
    if (!evidence.output[index].empty() && !contains(failure.message, "error: "))
      failure.message = evidence.output[index];
  readTraceback(evidence.output, evidence.context, failure);
  if (!failure.cut)
    setKind(failure, failure.kind);
  failure.signature.add("target", stem(failure.target));
  // TableGen writes headers and Python too. Stored signatures have these as exit-code.
  if (failure.kind == FailureKind::ExitCode && evidence.find(runsTableGen))
    failure.kind = FailureKind::TableGen;
  return true;
}

} // namespace

const Format edgeFormat = {"is not recognized as an internal", readEdge};

} // namespace culprit
