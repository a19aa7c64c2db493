#include "experiment/Journal.h"
#include "Testing.h"
#include "build/Needs.h"

using namespace culprit;

TEST_CASE("a journal of format 1 opens whole") {
  const TemporaryDirectory folder;
  writeFile(folder.path() / "journal", R"({"journal":1}
{"key":"a","result":"failed","build_seconds":2.5,"test_seconds":0.5,"failures":[{"kind":"crash","line":3,"signature":"kind=crash | pass=p"}]}
{"key":"a","result":"passed"}
{"key":"b","result":"untestable","reason":"why"}
{"key":"c","note":"text"}
{"key":"b","forget":true}
)");
  Journal journal(folder.path() / "journal");
  REQUIRE(journal.runsOf("a").size() == 2);
  CHECK(journal.runsOf("a")[0].outcomeFor(Signature::parse("pass=p")) == Outcome::Bad);
  CHECK(journal.runsOf("a")[0].outcomeFor(Signature::parse("pass=q")) == Outcome::Untestable);
  CHECK(journal.runsOf("a")[0].buildSeconds == 2.5);
  CHECK(journal.runsOf("b").empty());
  CHECK(journal.note("c") == "text");
}

TEST_CASE("a journal that is cut anywhere loses only its last record, and can go on") {
  const TemporaryDirectory folder;
  const fs::path file = folder.path() / "journal";
  Journal(file).addRun("first", {RunResult::Kind::Passed});
  const size_t firstEnd = fs::file_size(file);
  Journal(file).addRun("second", {RunResult::Kind::Absent});
  const std::string whole = readFile(file).value_or("");
  for (size_t size = firstEnd; size + 1 < whole.size(); ++size) {
    writeFile(file, whole.substr(0, size));
    Journal(file).addRun("third", {RunResult::Kind::Passed});
    Journal reopened(file);
    CHECK(reopened.runsOf("first").size() == 1);
    CHECK(reopened.runsOf("second").empty());
    CHECK(reopened.runsOf("third").size() == 1);
  }
}

TEST_CASE("a journal of a later format is refused and left alone") {
  const TemporaryDirectory folder;
  writeFile(folder.path() / "journal", "{\"journal\":2}\n");
  CHECK_THROWS_WITH(Journal(folder.path() / "journal"), doctest::Contains("newer culprit"));
  CHECK(readFile(folder.path() / "journal") == "{\"journal\":2}\n");
}

TEST_CASE("only the RUN lines' tools are built, unless a substitution hides them") {
  const TargetExists exists = [](const std::string &name) {
    return isIn(name, Strings{"opt", "llc", "clang", "FileCheck", "llvm-test-depends", "LLVMCore"});
  };
  const auto targets = [&](const char *path, const char *text) {
    return targetsFor(LitTest::parse(path, text), defaultRules(), exists);
  };
  CHECK(targets("llvm/test/a.ll", "; RUN: rm -f %t && opt %s | grep x") ==
        Strings{"opt", "FileCheck"});
  CHECK(targets("clang/test/a.c", "// RUN: %clang_cc1 %s") == Strings{"clang", "FileCheck"});
  CHECK(targets("llvm/test/a.ll", "; RUN: %mystery %s") ==
        Strings{"llvm-test-depends", "FileCheck"});
  CHECK(targets("test/a.ll", "; RUN: unknown %s") == Strings{"all"});
  CHECK(targetFor("lib/IR/CMakeFiles/LLVMCore.dir/New.cpp.o", exists) == "LLVMCore");
  CHECK(targetFor("bin/clang-21", exists) == "clang");
}
