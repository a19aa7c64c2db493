#include "cli/Commands.h"

#include "sys/Progress.h"

#include <fcntl.h>
#include <unistd.h>

namespace culprit {

ReportFormat formatNamed(std::string_view name) {
  if (name == "json")
    return ReportFormat::Json;
  if (name == "html")
    return ReportFormat::Html;
  if (name == "markdown")
    return ReportFormat::Markdown;
  return wantsColour(STDOUT_FILENO) ? ReportFormat::ColouredText : ReportFormat::Text;
}

void requireStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) != -1)
      continue;
    if (stream == STDOUT_FILENO)
      throw Error("standard output is closed; to discard the report, send it to /dev/null");
    open("/dev/null", O_RDWR);
  }
}

void print(std::string_view text) {
  clearStatus();
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE)
    throw Error(
        "cannot write the report to standard output; free some space, or send it elsewhere");
}

} // namespace culprit
