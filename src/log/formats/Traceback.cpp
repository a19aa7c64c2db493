// Python's tracebacks: of LLDB's tests, of lit's configuration and of a build's scripts.

#include "log/formats/Formats.h"

namespace culprit {

bool readTraceback(const Strings &lines, const LogContext &context, Failure &failure) {
  static const Regex frame(R"re(^File "(.*)", line (\d+)(?:, in |$))re");
  static const Regex exception(R"(^[\w.]+(?:Error|Exception|Exit|Expired)(?::|$))");
  std::string file;
  int number = 0;
  bool inRepository = false;
  for (const std::string &line : lines) {
    if (const Match match = frame.search(line)) {
      const std::string path = normalPath(match[1]);
      const std::string inside = pathInRepository(path, context);
      if (!isSkippedFrame(path, context.rules) && (!inside.empty() || !inRepository)) {
        inRepository = !inside.empty();
        file = inRepository ? inside : path;
        number = match.number(2);
      }
    } else if (!file.empty() && exception.matches(line)) {
      // A script that only reports another program's failure is not where the fault lies.
      if (line.starts_with("subprocess."))
        return false;
      break;
    }
  }
  if (file.empty())
    return false;
  failure.file = file;
  failure.line = number;
  return true;
}

} // namespace culprit
