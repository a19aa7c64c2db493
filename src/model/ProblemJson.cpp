#include "model/ModelJson.h"

#include "model/JsonFields.h"

namespace culprit {

template <> struct JsonFields<BotHit> {
  static void list(auto &json, auto &hit) {
    json.known("builder", hit.builder);
    json.known("url", hit.url);
    json.known("good", hit.good);
    json.known("bad", hit.bad);
    json.known("last_bad", hit.lastBad);
    json.known("fixed", hit.fixed);
    json.known("builds", hit.builds);
    json.known("open", hit.open);
    json.known("premerge", hit.premerge);
    json.known("log", hit.log);
    json.known("disabled", hit.disabled);
    json.known("disabled_at", hit.disabledAt);
    json.known("vanished", hit.vanished);
    json.known("vanished_at", hit.vanishedAt);
  }
};

template <> struct JsonFields<Mark> {
  static void list(auto &json, auto &mark) {
    json.known("acknowledged", mark.acknowledged);
    json.known("muted_until", mark.mutedUntil);
    json.known("overruled", mark.overruled);
  }
};

template <> struct JsonFields<Problem> {
  static void list(auto &json, auto &problem) {
    json.always("state", problem.state);
    json.known("id", problem.id);
    json.known("first_seen", problem.firstSeen);
    json.known("last_seen", problem.lastSeen);
    json.known("tests", problem.tests);
    json.known("test_count", problem.testCount);
    json.known("good", problem.good);
    json.known("bad", problem.bad);
    json.known("last_bad", problem.lastBad);
    json.known("fixed", problem.fixed);
    json.known("failure_rate", problem.failureRate);
    json.known("shared", problem.shared);
    json.known("comment", problem.commentUrl);
    JsonFields<Mark>::list(json, problem.mark);
    json.known("bots", problem.bots);
  }
};

template <> struct JsonFields<BotConfiguration> {
  static void list(auto &json, auto &bot) {
    json.known("known", bot.known);
    json.known("kept", bot.kept);
    json.known("dropped", bot.dropped);
    json.known("compiler", bot.compiler);
    json.known("linker", bot.linker);
    json.known("unmatched", bot.unmatched);
    json.known("cache_files", bot.cacheFiles);
    json.known("only_runtimes", bot.onlyRuntimes);
    json.known("second_stage", bot.secondStage);
    json.known("first_stage", bot.firstStage);
    json.known("host", bot.host);
  }
};

Json toJson(const Problem &problem) { return problem; }

Problem problemFromJson(const Json &json) {
  // A problem that no sweep has judged yet has no state, and is not open.
  Problem problem = {.state = ProblemState::Fixed};
  return json.get_to(problem);
}

Json toJson(const Mark &mark) {
  Json json = mark;
  if (mark.culprit)
    json["culprit"] = toJson(*mark.culprit);
  return json;
}

Mark markFromJson(const Json &json) {
  Mark mark = json.get<Mark>();
  if (json.contains("culprit"))
    mark.culprit = commitFromJson(json["culprit"]);
  return mark;
}

Json toJson(const BotConfiguration &configuration) { return configuration; }

BotConfiguration configurationFromJson(const Json &json) { return json.get<BotConfiguration>(); }

} // namespace culprit
