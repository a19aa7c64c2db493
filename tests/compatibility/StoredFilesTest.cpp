// What an earlier release stored must open whole. A value is whole if writing it again gives the
// stored text, field for field and in the same order.

#include "Testing.h"
#include "bisect/FakeProject.h"
#include "build/Workspace.h"
#include "experiment/Journal.h"
#include "experiment/LocalExecutor.h"
#include "history/History.h"
#include "model/ModelJson.h"
#include "sys/Process.h"

#include <fmt/format.h>

using namespace culprit;

namespace {

constexpr auto guilty = "7e85b3d8ea21a4fa661d179f0310e6a65b95556e";

std::string stored(const std::string &name) {
  return readFile(TESTS_DIRECTORY "/compatibility/9a0ff6e/" + name).value();
}

/// What the lines of a journal say of one key, after the last that forgets it.
struct Entry {
  Strings runs;
  std::optional<std::string> note;
};

std::map<std::string, Entry> entriesOf(const std::string &journal) {
  std::map<std::string, Entry> entries;
  for (const std::string_view line : splitLines(journal)) {
    Json record = Json::parse(line);
    if (record.contains("journal"))
      continue;
    Entry &entry = entries[record.at("key")];
    record.erase("key");
    if (record.contains("forget"))
      entry = {};
    else if (record.contains("note"))
      entry.note = textOf(record, "note");
    else
      entry.runs.push_back(dumpJson(record));
  }
  return entries;
}

/// The old history, opened twice: by culprit, and as plain tables to compare with.
struct OldHistory {
  static SQLite::Database restore(const fs::path &file) {
    SQLite::Database database(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    database.exec(stored("history.sql"));
    return database;
  }

  /// A row for each result, with its columns joined by '|'.
  Strings select(const std::string &sql) const {
    Strings rows;
    for (SQLite::Statement row(tables, sql); row.executeStep();) {
      Strings columns;
      for (int column = 0; column < row.getColumnCount(); ++column)
        columns.push_back(row.getColumn(column).getString());
      rows.push_back(join(columns, "|"));
    }
    return rows;
  }

  TemporaryDirectory folder;
  SQLite::Database tables = restore(folder.path() / "history.db");
  History history = History(folder.path() / "history.db");
};

} // namespace

TEST_CASE("every run and note in the journals of 9a0ff6e is read back") {
  for (const auto &[name, keys] : {std::pair("journal.jsonl", 12), {"remote-journal.jsonl", 2}}) {
    const TemporaryDirectory folder;
    const std::string text = stored(name);
    writeFile(folder.path() / name, text);
    Journal journal(folder.path() / name);
    const auto entries = entriesOf(text);
    CHECK(entries.size() == keys);
    for (const auto &[key, entry] : entries) {
      Strings runs;
      for (const RunResult &run : journal.runsOf(key))
        runs.push_back(dumpJson(toJson(run)));
      CHECK(runs == entry.runs);
      CHECK(journal.note(key) == entry.note);
    }

    journal.addNote("new", "note");
    CHECK(readFile(folder.path() / name).value().starts_with(text));
    CHECK(Journal(folder.path() / name).note("new") == "note");
  }
}

TEST_CASE("the runs that a1032d8 put into a journal are used") {
  const TemporaryDirectory folder;
  FakeProject project;
  Workspace workspace(folder.path(),
                      Repository::open(project.git({"rev-parse", "--show-toplevel"})));
  const Recipe recipe = {.settings = {"-DCMAKE_CXX_COMPILER=/no/compiler"}};
  // That release's key, part by part.
  const std::string compiler =
      fmt::format(" {}", fs::file_time_type::min().time_since_epoch().count());
  const std::string environment =
      digest({recipe.identity(), compiler, "", "", "", "", "0.000000", "21600.000000", "", ""});
  const std::string state = digest({environment, workspace.repository().commit(project.good).tree});
  Journal(folder.path() / "journal")
      .addRun(digest({"0", FakeProject::test, "", "", state, ""}), {RunResult::Kind::Passed});

  LocalExecutor executor(workspace, recipe, defaultRules());
  const Trial trial = {.source = {project.good}, .check = {&litTestCheck, FakeProject::test}};
  for (const bool fresh : {false, false, true}) {
    Journal journal(folder.path() / "journal");
    CHECK(Experiment(executor, journal, {}, fresh).lookUp(trial) ==
          (fresh ? std::nullopt : std::optional(Outcome::Good)));
  }
}

TEST_CASE("the workspace that 9a0ff6e made for a checkout is found again") {
  const TemporaryDirectory folder;
  const fs::path root = fs::canonical(folder.path());
  REQUIRE(run({.arguments = {"git", "init", "--quiet", root / "my llvm"}}).succeeded());
  CHECK(Workspace::directoryFor(root, Repository::open(root / "my llvm")) ==
        root / "workspaces-v1" / ("my_llvm-" + digest({root / "my llvm/.git"}).substr(0, 8)));
}

TEST_CASE_FIXTURE(OldHistory, "every builder and build in the history of 9a0ff6e is read back") {
  Strings builders;
  Strings builds;
  Strings keys;
  for (const auto &[id, builder] : history.builders()) {
    builders.push_back(fmt::format("{}|{}|{}|{}|{:d}|{:d}|{}|{}", id, builder.source, builder.name,
                                   join(builder.tags, "\n"), builder.premerge, builder.retired,
                                   dumpJson(toJson(builder.configuration)), builder.configuredAt));
    for (const auto &[build, summary, reach] : history.buildsOf(id, 10))
      builds.push_back(fmt::format(
          "{}|{}|{}|{}|{}|{}|{}|{:d}", build, nameOf(summary.colour), summary.url, summary.revision,
          summary.finishedAt, reach.failedStep, join(reach.passedSteps, "\n"), reach.testsRan));
    for (const std::string &key : history.keysOf(id, 10))
      keys.push_back(key);
  }
  CHECK(builds.size() == 9);
  CHECK(builders == select("SELECT * FROM builders"));
  CHECK(builds == select("SELECT id, colour, url, revision, finished_at, failed_step, "
                         "passed_steps, tests_ran FROM builds ORDER BY builder, number"));
  CHECK(keys == select("SELECT key FROM builds ORDER BY builder, key"));
  CHECK(history.reportedThrough() == 9);
}

TEST_CASE_FIXTURE(OldHistory, "every problem and verdict in the history of 9a0ff6e is read back") {
  Strings problems;
  Strings sightings;
  for (Id id = 1; id <= 4; ++id) {
    const auto [failure, standing, verdict, judgedThrough, mark, markedThrough] =
        history.problem(id);
    problems.push_back(fmt::format("{}|{}|{}|{}", dumpJson(toJson(failure)),
                                   dumpJson(toJson(standing)),
                                   verdict ? dumpJson(toJson(*verdict)) : "", judgedThrough));
    for (const auto &[builder, builds] : history.sightingsOf(id))
      for (const Id build : builds)
        sightings.push_back(fmt::format("{}|{}|{}", id, builder, build));
    CHECK(history.problemOf(failure.signature) == id);
    CHECK(history.problemsOfTests(failure.title()) == std::vector{std::pair(id, failure.title())});
  }
  CHECK(problems == select("SELECT failure, standing, verdict, judged_through FROM problems"));
  CHECK(sightings == select("SELECT problem, builder, build FROM failures"));
  CHECK(history.liveProblems() == std::vector<Id>{1, 2, 4});

  const Verdict verdict = history.problem(1).verdict.value();
  CHECK(verdict.status == Status::Found);
  CHECK(verdict.proof == Proof::Boundary);
  CHECK(verdict.commits.at(0).id == guilty);
  const StoredComment comment = history.comment("o/r", verdict.commits[0].pullRequest);
  CHECK(Strings{comment.digest + "|" + comment.url} == select("SELECT digest, url FROM comments"));
}
