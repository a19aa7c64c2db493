#include "Testing.h"
#include "model/ModelJson.h"

using namespace culprit;

TEST_CASE("every field of a failure and a problem is written as it was read") {
  const Json failure = Json::parse(R"({"kind": "crash", "test": "a", "file": "b", "line": 1,
    "symbols": ["c"], "target": "d", "message": "e", "expected": "f", "actual": "g", "run_line": 2,
    "command": "h", "pass": "i", "unit_test": "j", "objects": ["k"], "note": "l", "cut": true,
    "frames": [{"function": "m", "file": "n", "line": 3}, {}], "signature": "kind=crash"})");
  CHECK(toJson(failureFromJson(failure)) == failure);
  const Json problem = Json::parse(R"({"state": "flaky", "id": 1, "first_seen": 2, "last_seen": 3,
    "tests": ["a"], "test_count": 4, "good": "b", "bad": "c", "last_bad": "d", "fixed": "e",
    "failure_rate": 0.5, "shared": ["f"], "comment": "g", "bots": [{"builder": "h", "url": "i",
    "good": "j", "bad": "k", "last_bad": "l", "fixed": "m", "builds": 5, "open": true,
    "premerge": true}]})");
  CHECK(toJson(problemFromJson(problem)) == problem);
  const Json bot = Json::parse(R"({"known": true, "kept": ["a"], "dropped": ["b"], "compiler": "c",
    "linker": "d", "unmatched": ["e"]})");
  CHECK(toJson(configurationFromJson(bot)) == bot);
}

TEST_CASE("every field of a verdict is written as it was read") {
  const Json verdict = Json::parse(R"({"status": "found", "commits": ["a"],
    "details": [{"commit": "a", "subject": "b", "author": "c", "pull_request": 1}],
    "also": ["d"], "also_details": [{"commit": "d", "subject": "", "author": ""}],
    "toolchains": ["e"], "proof": "boundary", "cause": "collision", "with": "f",
    "with_details": {"commit": "f", "subject": "g", "author": "h"}, "why": "i", "fix": "j",
    "diff": "k", "first_pass": "l", "confidence": 0.75, "failure_rate": 0.25, "builds": 2,
    "probes": [{"commit": "m", "reverted": ["n"], "positions": [0], "experiment": "o",
      "outcome": "good", "runs": 3, "failures": 0, "reason": "p", "build_seconds": 1.5,
      "test_seconds": 0.0, "remembered": true, "log": "q", "round": 4}],
    "control": [{"outcome": "bad", "runs": 1, "failures": 1, "build_seconds": 0.0,
      "test_seconds": 0.0}],
    "range_size": 5, "positions": [6], "notes": ["r"], "repeat": "s"})");
  CHECK(dumpJson(toJson(verdictFromJson(verdict))) == dumpJson(verdict));
}

TEST_CASE("JSON leaves out what is unknown, and rounds probabilities") {
  CHECK(dumpJson(toJson(Failure())) == R"({"kind":"unknown"})");
  CHECK(dumpJson(toJson(BotConfiguration())) == "{}");
  CHECK(dumpJson(toJson(Verdict{.confidence = 1.0 / 3})) ==
        R"({"status":"interrupted","commits":[],"confidence":0.333333,"builds":0,"probes":[]})");
}

TEST_CASE("each kind of failure keeps its name") {
  Strings names;
  for (int kind = 0; kind <= static_cast<int>(FailureKind::Unknown); ++kind)
    names.emplace_back(nameOf(static_cast<FailureKind>(kind)));
  CHECK(join(names, " ") == "filecheck exit-code crash sanitizer timeout xpass unresolved "
                            "unit-test compile link tablegen configure infra unknown");
}

TEST_CASE("a name from a later release blames nobody, and a wrong type is refused") {
  CHECK(failureFromJson({{"kind", "later"}}).kind == FailureKind::Unknown);
  CHECK(verdictFromJson({{"status", "later"}}).status == Status::Interrupted);
  CHECK(problemFromJson(Json::object()).state == ProblemState::Fixed);
  CHECK_THROWS_AS(failureFromJson({{"line", "seven"}}), Json::exception);
}
