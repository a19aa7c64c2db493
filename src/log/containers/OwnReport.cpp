// culprit's own JSON report, which is how a remote probe is told what to look for.

#include "log/containers/Containers.h"

#include "culprit/support/Error.h"
#include "log/Limits.h"
#include "model/ModelJson.h"

namespace culprit {
namespace {

bool isOwnReport(std::string_view head) {
  static const Regex start(R"(^\s*\{\s*"schema":\s*\d+,\s*"origin")");
  return start.matches(head);
}

void readReport(const Json &report, Collector &collector) {
  if (numberOf(report, "schema") > 1)
    throw Error("the report is from a newer culprit; upgrade this one");
  ParsedLog &log = collector.log;
  const Json &origin = member(report, "origin");
  log.recognised = true;
  log.origin.builder = textOf(origin, "builder");
  static const Regex hash("^([0-9a-f]{7,64})$");
  log.origin.good = hash.search(textOf(origin, "good")).str(1);
  log.origin.bad = hash.search(textOf(origin, "bad")).str(1);
  // The settings go through the allow-list again, like any log's.
  const BotConfiguration bot = configurationFromJson(
      origin.contains("configuration") ? origin["configuration"] : Json::object());
  log.cmakeCommand = bot.kept;
  // Any setting makes this a known configuration, which would not get culprit's own default.
  if (bot.known || !bot.kept.empty())
    log.cmakeCommand.insert(log.cmakeCommand.begin(),
                            bot.known ? "cmake" : "-DLLVM_ENABLE_ASSERTIONS=ON");
  for (const std::string &file : bot.cacheFiles)
    log.cmakeCommand.push_back("-C" + file);
  if (bot.onlyRuntimes)
    log.cmakeCommand.emplace_back("runtimes");
  if (bot.secondStage) {
    log.origin.step = "stage 2";
    log.firstCMakeCommand = bot.firstStage;
  }
  log.hostTriple = bot.host;
  log.compiler = bot.compiler;
  log.linker = bot.linker;
  for (const Json &failure : member(report, "failures"))
    collector.addWhole(failureFromJson(failure));
}

void readOwnReport(const ByteSource &source, Collector &collector, int /*depth*/) {
  constexpr auto damaged = "the JSON report is cut, damaged or too large; give the log itself";
  std::string text;
  for (std::string_view chunk = source(); !chunk.empty(); chunk = source())
    if (text.append(chunk).size() > limits::inMemoryBytes)
      throw Error(damaged);
  const auto withinDepth = [&](int depth, Json::parse_event_t /*event*/, const Json & /*value*/) {
    return depth <= limits::documentDepth ? true : throw Error(damaged);
  };
  try {
    readReport(Json::parse(text, withinDepth), collector);
  } catch (const Json::exception &) {
    throw Error(damaged);
  }
}

} // namespace

const Container ownReportContainer = {isOwnReport, readOwnReport};

} // namespace culprit
