// Histories in which plain bisection names the wrong commit, or one when nobody did it.

#include "Testing.h"
#include "bisect/FakeProject.h"

using namespace culprit;

namespace {

constexpr auto fileA = "lib/A.cpp";
constexpr auto fileB = "lib/B.cpp";

Strings idsOf(const std::vector<CommitSummary> &commits) {
  Strings ids;
  for (const CommitSummary &commit : commits)
    ids.push_back(commit.id);
  return ids;
}

void checkFound(const Verdict &verdict, const std::string &commit,
                std::optional<Proof> proof = std::nullopt) {
  CHECK(nameOf(verdict.status) == "found");
  CHECK(idsOf(verdict.commits) == Strings{commit});
  CHECK((!proof || verdict.proof == proof));
  CHECK_FALSE(verdict.control.empty());
}

void checkAmbiguous(const Verdict &verdict, const Strings &commits) {
  CHECK(nameOf(verdict.status) == "ambiguous");
  CHECK(idsOf(verdict.commits) == commits);
}

struct Project : FakeProject {
  std::string plant(const std::string &word = "BUG", const std::string &path = fileA) {
    return edit(path, "line 3;", "line 3; " + word);
  }
  std::string mend(const std::string &word = "BUG", const std::string &path = fileA,
                   const std::string &message = "Change") {
    return edit(path, " " + word, "", message);
  }
  std::string removeTest() {
    git({"rm", "--quiet", test});
    return commit();
  }
  void proveByBoundary() { options.search.proof = "boundary"; }
};

} // namespace

TEST_CASE_FIXTURE(Project, "a test that is flaky at both ends blames nobody") {
  good = plant("FLAKE");
  addHarmless(6);
  const Verdict verdict = bisect();
  CHECK(nameOf(verdict.status) == "flaky");
  CHECK(verdict.commits.empty());
  CHECK(verdict.failureRate == doctest::Approx(1.0 / 3).epsilon(0.1));
}

TEST_CASE_FIXTURE(Project, "a commit that makes the test flaky is found") {
  addHarmless(2);
  const std::string guilty = plant("FLAKE");
  addHarmless(2);
  const Verdict verdict = bisect();
  checkFound(verdict, guilty, Proof::Boundary);
  CHECK(verdict.confidence >= 0.99);
}

TEST_CASE_FIXTURE(Project,
                  "a good end that fails blames nobody, until --extend finds a better one") {
  const std::string guilty = plant();
  good = addHarmless(7);
  addHarmless(3);
  const Verdict verdict = bisect();
  CHECK(nameOf(verdict.status) == "already-failing");
  CHECK(verdict.commits.empty());
  options.extend = true;
  checkFound(bisect(), guilty);
}

TEST_CASE_FIXTURE(Project, "an unsupported test has not passed") {
  good = edit(test, "; RUN", "; UNSUPPORTED\n; RUN");
  const Strings range = {plant(), edit(test, "; UNSUPPORTED\n", "")};
  checkAmbiguous(bisect(), range);
}

TEST_CASE_FIXTURE(Project, "an XFAIL mark does not move the blame to the commit that removes it") {
  addHarmless(2);
  const std::string guilty = plant();
  SUBCASE("marked by the next commit") { edit(test, "; RUN", "; XFAIL: *\n; RUN"); }
  SUBCASE("marked much later") {
    addHarmless(3);
    edit(test, "; RUN", "; XFAIL: *\n; RUN");
  }
  addHarmless(2);
  edit(test, "; XFAIL: *\n", "");
  checkFound(bisect(), guilty, Proof::Boundary);
}

TEST_CASE_FIXTURE(Project, "a good end whose failure is only marked XFAIL is no good end") {
  plant();
  good = edit(test, "; RUN", "; XFAIL: *\n; RUN");
  edit(test, "; XFAIL: *\n", "");
  const Verdict verdict = bisect();
  CHECK(nameOf(verdict.status) == "already-failing");
  CHECK(contains(verdict.notes.at(0), "XFAIL"));
}

TEST_CASE_FIXTURE(Project, "another failure of the same test, earlier on, is not this one") {
  plant("OTHER", fileB);
  addHarmless(5);
  mend("OTHER", fileB);
  const std::string guilty = plant();
  addHarmless(1);
  proveByBoundary();
  checkFound(bisect(), guilty);
}

TEST_CASE_FIXTURE(Project, "a bad end that fails in another way does not reproduce the failure") {
  plant("OTHER");
  CHECK(nameOf(bisect().status) == "not-reproduced");
}

TEST_CASE_FIXTURE(Project, "reverts find the culprit in a stretch that does not build") {
  const Strings stretch = {plant("BROKEN", fileB), plant(), mend("BROKEN", fileB)};
  addHarmless(2);
  proveByBoundary();
  checkAmbiguous(bisect(), stretch);
  options.search.proof = "any";
  checkFound(bisect(), stretch[1]);
}

TEST_CASE_FIXTURE(Project, "a later break of the build casts doubt only if some of it is left") {
  const std::string guilty = plant();
  // With a second culprit, no revert of the first shows that it still matters.
  plant("BUG", "lib/C.cpp");
  plant("BROKEN", fileB);
  SUBCASE("it is reverted at once") {
    mend("BROKEN", fileB);
    checkFound(bisect(), guilty, Proof::Boundary);
  }
  SUBCASE("it is reverted after another commit") {
    plant("harmless", "lib/D.cpp");
    mend("BROKEN", fileB);
    checkFound(bisect(), guilty, Proof::Boundary);
  }
  SUBCASE("it is reverted, and the next line changes afterwards") {
    mend("BROKEN", fileB);
    edit(fileB, "line 4;", "line four;");
    checkFound(bisect(), guilty, Proof::Boundary);
  }
  SUBCASE("it is repaired, so it may have mended the failure too") {
    const std::string repair = edit(fileB, "BROKEN", "repaired");
    checkAmbiguous(bisect(), {guilty, repair});
  }
}

TEST_CASE_FIXTURE(Project, "a reverted break of the build hides no mend that came during it") {
  plant();
  plant("BROKEN", fileB);
  mend();
  const std::string guilty = plant("BUG", "lib/C.cpp");
  mend("BROKEN", fileB);
  checkFound(bisect(), guilty);
}

TEST_CASE_FIXTURE(Project, "a test that was added and later broken") {
  const std::string text = read(test);
  good = removeTest();
  addHarmless(2);
  write(test, text);
  commit();
  addHarmless(1);
  const std::string guilty = plant();
  checkFound(bisect(), guilty);
}

TEST_CASE_FIXTURE(Project, "a test that was removed while the culprit landed") {
  const std::string text = read(test);
  Strings gap = {removeTest(), plant()};
  write(test, text);
  gap.push_back(commit());
  checkAmbiguous(bisect(), gap);
}

TEST_CASE_FIXTURE(Project, "a test that was renamed after the culprit is the same test") {
  const std::string guilty = plant();
  edit(test, "; RUN", "; A comment.\n; RUN");
  write("test/b.ll", read(test));
  SUBCASE("in one commit") {}
  SUBCASE("and half rewritten") { write("test/b.ll", replaceAll(read(test), "line 1", "new")); }
  SUBCASE("by a copy, and a removal later") { addHarmless(2); }
  removeTest();
  checkFound(bisect("test/b.ll"), guilty, Proof::Boundary);
}

TEST_CASE_FIXTURE(Project, "a revert is no proof where the test changed later, even by a comment") {
  favourite = plant();
  addHarmless(3);
  SUBCASE("unchanged") { checkFound(bisect(), favourite, Proof::Revert); }
  SUBCASE("with a line that starts like a comment") {
    edit(test, "; RUN", "#define X\n!0 = !{}\n; RUN");
    checkFound(bisect(), favourite, Proof::Boundary);
  }
}

TEST_CASE_FIXTURE(Project, "after a revert and a reland, the reland is guilty") {
  favourite = plant();
  addHarmless(5);
  SUBCASE("that say so") { mend("BUG", fileA, "Undo\n\nThis reverts commit " + favourite + "."); }
  SUBCASE("without a word") { mend(); }
  const std::string reland = plant();
  addHarmless(2);
  checkFound(bisect(), reland);
  proveByBoundary();
  checkFound(bisect(), reland);
}

TEST_CASE_FIXTURE(Project, "a fault that is undone, and comes back by another commit") {
  favourite = plant();
  addHarmless(5);
  mend();
  const std::string guilty = plant("BUG", fileB);
  proveByBoundary();
  checkFound(bisect(), guilty);
}

TEST_CASE_FIXTURE(Project, "two commits that each break the test") {
  addHarmless(2);
  const std::string first = plant();
  addHarmless(2);
  std::string second;
  SUBCASE("in the same way") { second = plant("BUG", fileB); }
  SUBCASE("the second in a way that the first hides") { second = plant("OTHER", fileB); }
  addHarmless(2);
  const Verdict verdict = bisect();
  checkFound(verdict, first);
  CHECK(idsOf(verdict.also) == Strings{second});
  CHECK_FALSE(contains(verdict.diagnosis.value().fix, "revert"));
}

TEST_CASE_FIXTURE(Project, "a merge that brings the fault, and a later revert") {
  git({"checkout", "--quiet", "-b", "topic"});
  const std::string inside = plant();
  git({"checkout", "--quiet", "main"});
  addHarmless(1);
  git({"merge", "--quiet", "--no-ff", "--no-edit", "topic"});
  const Verdict merged = bisect();
  checkFound(merged, git({"rev-parse", "HEAD"}));
  CHECK(merged.upstream.value_or(CommitSummary()).id == inside);

  const std::string revert = mend("BUG", fileA, "Undo\n\nThis reverts commit " + inside + ".");
  const Verdict verdict = bisect(test, inside);
  checkFound(verdict, inside);
  CHECK(verdict.allNotes() ==
        Strings{"It has since been reverted by " + revert.substr(0, 12) + "."});
}

TEST_CASE_FIXTURE(Project, "a revert follows the culprit's file through a rename") {
  favourite = plant();
  addHarmless(6);
  git({"mv", fileA, "lib/Z.cpp"});
  commit();
  addHarmless(2);
  checkFound(bisect(), favourite, Proof::Revert);
}

TEST_CASE_FIXTURE(Project, "a revert that conflicts gives way to checkouts") {
  favourite = plant();
  addHarmless(3);
  edit(fileA, "line 3; BUG", "BUG; line 3");
  checkFound(bisect(), favourite, Proof::Boundary);
}

TEST_CASE_FIXTURE(Project, "the same command again repeats the control, and nothing else") {
  const std::string guilty = plant();
  addHarmless(5);
  bisect();
  const int before = runs;
  const Verdict second = bisect();
  checkFound(second, guilty);
  CHECK(std::ranges::all_of(second.probes, &ProbeRecord::remembered));
  CHECK(runs - before == second.control.at(0).runs + second.control.at(1).runs);
  options.fresh = true;
  CHECK(std::ranges::none_of(bisect().probes, &ProbeRecord::remembered));
}
