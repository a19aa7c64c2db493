#include "cli/Options.h"

#include "culprit/support/Error.h"
#include "sys/Progress.h"

#include <unistd.h>

namespace culprit {

Context::Context(Options given)
    : options(std::move(given)), rules(Rules::load({options.rules.begin(), options.rules.end()})),
      repository(options.repository.empty() ? Repository::find(".")
                                            : Repository::open(options.repository)),
      workDirectory(options.workDirectory.empty() ? defaultWorkDirectory()
                                                  : fs::absolute(options.workDirectory)) {}

const Repository &Context::requireRepository() const {
  if (!repository)
    Repository::open("."); // says why there is none
  return repository.value();
}

ReportFormat Context::format() const {
  if (options.format == "json")
    return ReportFormat::Json;
  if (options.format == "html")
    return ReportFormat::Html;
  if (options.format == "markdown")
    return ReportFormat::Markdown;
  return wantsColour(STDOUT_FILENO) ? ReportFormat::ColouredText : ReportFormat::Text;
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
