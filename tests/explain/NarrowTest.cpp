#include "Testing.h"
#include "bisect/FakeProject.h"

using namespace culprit;

namespace {

using Lines = std::vector<std::tuple<std::string, int, std::string>>;

/// Commits a new text for each of these lines, which count from 0.
std::string rewrite(FakeProject &project, const Lines &lines) {
  for (const auto &[name, line, text] : lines) {
    const std::string path = "lib/" + name + ".cpp";
    project.write(
        path, replaceAll(project.read(path), name + " line " + std::to_string(line) + ";", text));
  }
  return project.commit();
}

Strings placesOf(const Verdict &verdict) {
  Strings places;
  for (const GuiltyHunk &hunk : verdict.hunks)
    places.push_back(hunk.path + ":" + std::to_string(hunk.line));
  return places;
}

void checkPatchMends(FakeProject &project, const Verdict &verdict) {
  project.git({"apply", verdict.patchFile});
  project.commit();
  CHECK(project.bisect().status == Status::NotReproduced);
}

TEST_CASE("the guilty hunk alone is named, at its line at the bad end") {
  FakeProject project;
  rewrite(project, {{"A", 2, "define helper();"},
                    {"A", 9, "x;"},
                    {"B", 4, "call helper();"},
                    {"B", 8, "y;"},
                    {"C", 12, "BUG;"},
                    {"D", 1, "z;"}});
  project.edit("lib/C.cpp", "C line 1;", "one;\ntwo;");
  const Verdict verdict = project.bisect();
  CHECK(placesOf(verdict) == Strings{"lib/C.cpp:14"});
  CHECK(verdict.hunksSearched == 6);
  CHECK(verdict.hunks[0].diff ==
        "@@ -13,3 +13,3 @@\n C line 11;\n-C line 12;\n+BUG;\n C line 13;\n");
  checkPatchMends(project, verdict);
}

TEST_CASE("a hunk comes with the one that it cannot be undone without, and with a second fault") {
  FakeProject project;
  rewrite(project, {{"A", 2, "define helper(); BUG;"},
                    {"A", 9, "x;"},
                    {"B", 4, "call helper();"},
                    {"C", 3, "y;"},
                    {"D", 5, "BUG;"}});
  const Verdict verdict = project.bisect();
  CHECK(placesOf(verdict) == Strings{"lib/A.cpp:3", "lib/B.cpp:5", "lib/D.cpp:6"});
  checkPatchMends(project, verdict);
}

TEST_CASE("a commit that no longer reverts is narrowed where it was made") {
  FakeProject project;
  rewrite(project, {{"A", 2, "x;"}, {"A", 12, "BUG;"}});
  project.edit("lib/A.cpp", "x;", "one;\ntwo;");
  const Verdict verdict = project.bisect();
  CHECK(placesOf(verdict) == Strings{"lib/A.cpp:14"});
  checkPatchMends(project, verdict);
}

TEST_CASE("there is no patch where a later commit rewrote the guilty line") {
  FakeProject project;
  rewrite(project, {{"A", 2, "x;"}, {"A", 12, "BUG;"}});
  project.edit("lib/A.cpp", "BUG;", "(BUG);");
  const Verdict verdict = project.bisect();
  CHECK(placesOf(verdict) == Strings{"lib/A.cpp:13"});
  CHECK(verdict.patch.empty());
  CHECK(contains(verdict.noPatch, "Later commits changed the same lines"));
}

TEST_CASE("the patch undoes every guilty commit, a new file, and a missing last newline") {
  FakeProject project;
  project.write("lib/New file.cpp", "BUG;");
  project.commit();
  project.edit("lib/B.cpp", "B line 19;\n", "BUG;");
  const Verdict verdict = project.bisect();
  CHECK(verdict.also.size() == 1);
  checkPatchMends(project, verdict);
}

TEST_CASE("--narrow never still gives the whole revert") {
  FakeProject project;
  project.favourite = rewrite(project, {{"A", 2, "x;"}, {"A", 12, "BUG;"}});
  project.addHarmless(2);
  project.options.search.narrow = "never";
  const Verdict verdict = project.bisect();
  CHECK(verdict.hunks.empty());
  CHECK(contains(verdict.patch, "-x;"));
}

} // namespace
