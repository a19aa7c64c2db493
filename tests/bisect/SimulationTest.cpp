#include "bisect/Simulation.h"
#include "Testing.h"

using namespace culprit;

namespace {

using Positions = std::vector<size_t>;

SimulatedHistory revertibleHistory(size_t commits, const Positions &culprits) {
  SimulatedHistory history(commits);
  history.culprits = culprits;
  for (Candidate &candidate : history.known)
    candidate.revertible = true;
  return history;
}

} // namespace

TEST_CASE("a machine that breaks or heals at any run gets nobody blamed") {
  for (size_t run = 0; run < 40; ++run) {
    for (const Stretch broken : {Stretch{0, run}, Stretch{run, SIZE_MAX}, Stretch{run, run + 7}}) {
      SimulatedHistory history = revertibleHistory(12, {});
      history.brokenMachine = broken;
      INFO("broken from ", broken.from, " until ", broken.until);
      CHECK(history.solve().result.status != Status::Found);
    }
  }
}

TEST_CASE("a pass in the journal does not blame the next commit once the machine has broken") {
  SimulatedHistory history(8);
  history.earlierBadEnd = 4;
  history.breaksInBetween = true;
  const Conclusion conclusion = history.solve();
  CHECK(conclusion.result.status == Status::AlreadyFailing);
}

TEST_CASE("failures in the journal do not hide a culprit once the machine has healed") {
  SimulatedHistory history(8);
  history.culprits = {6};
  history.earlierBadEnd = 4;
  history.brokenMachine = {0, 12};
  CHECK(history.solve().result.positions == Positions{6});
}

TEST_CASE("a machine that heals during the bad end's first runs starts no search") {
  SimulatedHistory history(40);
  history.brokenMachine = {0, 2};
  const Conclusion conclusion = history.solve();
  CHECK(conclusion.result.status == Status::NotReproduced);
  CHECK(history.runs == SearchOptions().mostRuns);
  CHECK(conclusion.notes ==
        Strings{"The bad end failed 2 of its first 20 runs, and none of the next 980. Either the "
                "machine changed, or the failure is too rare to bisect."});
}

TEST_CASE("a test that fails half of the time is bisected in hundreds of runs, on either side") {
  for (const auto &[before, after] : {std::pair(0.5, 1.0), {0, 0.5}}) {
    for (unsigned seed = 0; seed < 100; ++seed) {
      SimulatedHistory history(30, seed);
      history.culprits = {12};
      history.rateBefore = before;
      history.rateAfter = after;
      INFO("seed ", seed, ", rate before ", before);
      CHECK(history.solve().result.positions == Positions{12});
      CHECK(history.runs < 1000);
    }
  }
}

TEST_CASE("a lucky pass of a test that nearly always fails is not taken for a mend") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SimulatedHistory history = revertibleHistory(30, {12});
    history.random.seed(seed);
    history.rateAfter = 0.88;
    history.reaching = {22};
    history.known[12].suspicion = 100;
    INFO("seed ", seed);
    CHECK(history.solve().result.positions == Positions{12});
    CHECK(history.runs < 1000);
  }
}

TEST_CASE("a search that has no use for a flaky verdict ends at the first flaky state") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SimulatedHistory history(30, seed);
    history.culprits = {12};
    history.rateAfter = 0.3;
    Journal journal;
    Experiment experiment(history, journal, {}, /*fresh=*/false);
    CHECK(bisect(history, experiment, {.steadyOnly = true}).result.status == Status::Ambiguous);
    CHECK(history.runs <= 20);
  }
}

TEST_CASE("an outage at any run costs none of the runs before it but the control's") {
  SimulatedHistory calm = revertibleHistory(20, {7});
  const SimulatedHistory start = calm;
  calm.solve();
  for (size_t run = 0; run + 8 < calm.runs; ++run) {
    SimulatedHistory history = start;
    history.outage = {run, run + 1};
    CHECK(history.solve().result.positions == Positions{7});
    CHECK(history.runs == calm.runs + 1);
  }
}

TEST_CASE("of several commits that each break the test, the later ones are in 'also'") {
  for (const Positions &culprits : {Positions{3, 4}, Positions{1, 12}, Positions{2, 6, 9}}) {
    const Conclusion conclusion = revertibleHistory(12, culprits).solve();
    CHECK(conclusion.result.positions == Positions{culprits[0]});
    CHECK(conclusion.also == Positions(culprits.begin() + 1, culprits.end()));
    CHECK(conclusion.result.revertHelps == false);
    CHECK(conclusion.control.size() == 2 * culprits.size());
  }
}

TEST_CASE("a failure that was mended elsewhere, with nothing to show it, is not the culprit's") {
  for (size_t mendedAt = 3; mendedAt < 15; ++mendedAt) {
    SimulatedHistory history = revertibleHistory(16, {15});
    history.mended = {2, mendedAt};
    history.known[2].suspicion = 100;
    history.known[15].revertible = false;
    CHECK(history.solve().result.positions == Positions{15});
  }
}

TEST_CASE("of two commits that fail only together, the later is guilty, and both are named") {
  for (const size_t mendedAt : {0, 4, 7}) {
    SimulatedHistory history = revertibleHistory(12, {8});
    history.partner = 3;
    history.partnerMendedAt = mendedAt;
    history.reaching = {5, 10};
    history.known[3].suspicion = 100;
    const SearchResult result = history.solve().result;
    CHECK(result.positions == Positions{8});
    CHECK(result.with == 3);
  }
}

TEST_CASE("a silent mend is found even where neither commit can be reverted") {
  for (size_t mendedAt = 3; mendedAt < 15; ++mendedAt) {
    SimulatedHistory history(16);
    history.culprits = {15};
    history.mended = {2, mendedAt};
    history.known[2].suspicion = 100;
    CHECK(history.solve().result.positions == Positions{15});
  }
}

TEST_CASE("a mend is found although the culprit leaves its code idle") {
  for (size_t mendedAt = 3; mendedAt < 15; ++mendedAt) {
    SimulatedHistory history = revertibleHistory(16, {15});
    history.partner = 2;
    history.partnerMendedAt = mendedAt;
    history.mendIsIdleAtEnd = true;
    history.known[2].suspicion = 100;
    CHECK(history.solve().result.positions == Positions{15});
  }
}

TEST_CASE("a culprit that cannot be reverted is found inside a stretch that does not build") {
  for (size_t culprit = 5; culprit <= 9; ++culprit) {
    SimulatedHistory history = revertibleHistory(12, {culprit});
    history.unbuildable = {4, 9};
    history.known[culprit].revertible = false;
    CHECK(history.solve().result.positions == Positions{culprit});
  }
}

TEST_CASE("a suspect that fails on the older tree for another reason is not blamed") {
  for (const bool reliesOnHeavyCommit : {false, true}) {
    SimulatedHistory history = revertibleHistory(12, {9});
    history.hasOlderBuild = true;
    history.decoy = 5;
    history.reliedOn = 2;
    history.reaching = {2, 5};
    history.known[5].suspicion = 100;
    history.heavy = {9, reliesOnHeavyCommit ? history.reliedOn : 0};
    history.decoyHasSameDetails = !reliesOnHeavyCommit;
    CHECK(history.solve().result.positions == Positions{9});
  }
}

TEST_CASE("a transplant blames nobody while a later commit that is like a mend is left out") {
  SimulatedHistory history = revertibleHistory(12, {9});
  history.hasOlderBuild = true;
  history.mended = {3, 6};
  history.heavy = {6, 9};
  SUBCASE("the ranking suspects the mend") { history.likely = {6}; }
  SUBCASE("the ranking suspects what undid it") { history.likely = {9}; }
  SUBCASE("it rewrites the suspect") { history.mendedInSameLines = true; }
  SUBCASE("its code is left idle") { history.mendIsIdleAtEnd = true; }
  CHECK(history.solve().result.positions == Positions{9});
}

TEST_CASE("a transplant that leaves out any other dear commit claims less") {
  SimulatedHistory history = revertibleHistory(12, {3});
  history.hasOlderBuild = true;
  history.reaching = history.heavy = {6};
  const SearchResult result = history.solve().result;
  CHECK(result.positions == Positions{3});
  CHECK(result.skippedLateCheck);
}

TEST_CASE("two commits with nothing between them that builds are both candidates") {
  SimulatedHistory history = revertibleHistory(8, {5});
  history.partner = 4;
  history.unbuildable = {4, 5};
  history.known[4].suspicion = 100;
  const SearchResult result = history.solve().result;
  CHECK(result.status == Status::Ambiguous);
  CHECK(result.positions == Positions{4, 5});
}

TEST_CASE("a test that never passes on this machine blames nobody") {
  SimulatedHistory history(9);
  history.withoutTest = {0, 4};
  history.brokenMachine = {0, SIZE_MAX};
  const Verdict verdict = history.solve().verdict();
  CHECK(verdict.status == Status::Ambiguous);
  CHECK(verdict.neverPassed);
}

TEST_CASE("simulation: generated hazards get no wrong blame, and most culprits are found") {
  int withCulprit = 0;
  int found = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    SimulatedHistory history = SimulatedHistory::generate(seed);
    const Conclusion conclusion = history.solve();
    INFO("seed ", seed);
    CHECK_FALSE(history.blamesWrongly(conclusion));
    withCulprit += history.culprits.empty() ? 0 : 1;
    found += conclusion.result.status == Status::Found ? 1 : 0;
  }
  CHECK(found >= withCulprit * 94 / 100);
}
