#include "history/Recall.h"

#include "culprit/support/Error.h"
#include "history/History.h"
#include "locate/Suspects.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <ctime>

namespace culprit {
namespace {

std::int64_t startOfDay(const std::string &date) {
  std::tm time = {};
  const char *end = strptime(date.c_str(), "%Y-%m-%d", &time);
  if (end == nullptr || *end != '\0')
    throw Error(fmt::format("--mute-until '{}' is not a date; write it as 2027-01-31", date));
  return timegm(&time);
}

} // namespace

std::string markProblem(const Context &context, const MarkOptions &options) {
  if (!options.clear && (options.acknowledge + options.muteUntil + options.culprit).empty())
    throw Error("mark needs --acknowledge, --mute-until, --culprit or --clear; see 'culprit mark "
                "--help'");
  History history(requireHistory(context, options.database));
  const StoredProblem stored = history.problem(options.problem);
  if (stored.standing.bots.empty())
    throw Error(
        fmt::format("the history has no problem {}; the nightly report and 'culprit history "
                    "TEST' give each problem's number",
                    options.problem));
  Mark mark = options.clear ? Mark() : stored.mark;
  if (!options.acknowledge.empty())
    mark.acknowledged = options.acknowledge;
  if (!options.muteUntil.empty())
    mark.mutedUntil = startOfDay(options.muteUntil);
  if (!options.culprit.empty()) {
    mark.overruled = true;
    mark.culprit.reset();
  }
  if (!options.culprit.empty() && options.culprit != "none") {
    const Repository &repository = context.requireRepository();
    mark.culprit = summarise(repository.commit(repository.resolve(options.culprit, "culprit")));
  }
  history.saveMark(options.problem, mark);
  Strings facts;
  addOnce(facts, mark.acknowledged.empty() ? "" : "acknowledged");
  addOnce(facts, mark.mutedUntil == 0 ? "" : "muted until " + formatTime(mark.mutedUntil));
  if (mark.overruled)
    facts.push_back("blamed on " + (mark.culprit ? shortId(mark.culprit->id) : "nobody"));
  return printable(fmt::format("Problem {} ({}) is now {}.\n", options.problem,
                               stored.failure.title(),
                               facts.empty() ? "unmarked" : join(facts, " and ")));
}

} // namespace culprit
