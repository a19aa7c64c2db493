#include "model/ProblemJson.h"

#include "model/Names.h"

namespace culprit {
namespace {

template <typename Hit, typename Visit> void visitHit(Hit &hit, Visit visit) {
  visit("builder", hit.builder);
  visit("url", hit.url);
  visit("good", hit.good);
  visit("bad", hit.bad);
  visit("last_bad", hit.lastBad);
  visit("fixed", hit.fixed);
  visit("builds", hit.builds);
  visit("open", hit.open);
  visit("premerge", hit.premerge);
}

template <typename AnyProblem, typename Visit> void visitProblem(AnyProblem &problem, Visit visit) {
  visit("id", problem.id);
  visit("first_seen", problem.firstSeen);
  visit("last_seen", problem.lastSeen);
  visit("tests", problem.tests);
  visit("test_count", problem.testCount);
  visit("good", problem.good);
  visit("bad", problem.bad);
  visit("last_bad", problem.lastBad);
  visit("fixed", problem.fixed);
  visit("failure_rate", problem.failureRate);
  visit("shared", problem.shared);
  visit("comment", problem.commentUrl);
}

template <typename Bot, typename Visit> void visitConfiguration(Bot &bot, Visit visit) {
  visit("known", bot.known);
  visit("kept", bot.kept);
  visit("dropped", bot.dropped);
  visit("compiler", bot.compiler);
  visit("linker", bot.linker);
  visit("unmatched", bot.unmatched);
}

} // namespace

Json toJson(const Problem &problem) {
  Json json = {{"state", nameOf(problem.state)}};
  visitProblem(problem, fieldWriter(json));
  for (const BotHit &hit : problem.bots)
    visitHit(hit, fieldWriter(json["bots"].emplace_back(Json::object())));
  return json;
}

Problem problemFromJson(const Json &json) {
  Problem problem = {.state = valueNamed(textOf(json, "state"), ProblemState::Fixed)};
  visitProblem(problem, fieldReader(json));
  for (const Json &hit : member(json, "bots"))
    visitHit(problem.bots.emplace_back(), fieldReader(hit));
  return problem;
}

Json toJson(const BotConfiguration &configuration) {
  Json json = Json::object();
  visitConfiguration(configuration, fieldWriter(json));
  return json;
}

BotConfiguration configurationFromJson(const Json &json) {
  BotConfiguration configuration;
  visitConfiguration(configuration, fieldReader(json));
  return configuration;
}

} // namespace culprit
