#pragma once

#include "bisect/Stages.h"
#include "sys/Process.h"

namespace culprit {

/// A real git repository, whose trials are judged by reading the tree instead of building it.
///
/// The line BUG in a source file makes the test fail, FLAKE makes it fail every third time, OTHER
/// makes it fail in another way, and BROKEN stops the build. So does a call of helper() without a
/// line that defines it. The test may say UNSUPPORTED or XFAIL.
class FakeProject : public Executor {
public:
  static constexpr auto test = "test/a.ll";

  FakeProject() {
    git({"init", "--quiet", "--initial-branch=main"});
    for (const char *name : {"A", "B", "C", "D"})
      write(std::string("lib/") + name + ".cpp", filler(name));
    write(test, "; RUN: opt %s\n" + filler("; test"));
    good = commit("Start");
  }

  std::string git(Strings arguments) const {
    arguments.insert(arguments.begin(),
                     {"git", "-c", "user.name=Test", "-c", "user.email=t@invalid"});
    const ProcessResult result =
        culprit::run({.arguments = arguments,
                      .directory = root,
                      .environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"}}});
    if (!result.succeeded())
      throw std::runtime_error(result.errors);
    return std::string(trim(result.output));
  }

  std::string read(const std::string &path) const { return readFile(root / path).value(); }
  void write(const std::string &path, const std::string &text) const {
    writeFile(root / path, text);
  }

  std::string commit(const std::string &message = "Change") const {
    git({"add", "--all"});
    git({"commit", "--quiet", "--allow-empty", "--message", message});
    return git({"rev-parse", "HEAD"});
  }

  /// Commits one replacement.
  std::string edit(const std::string &path, const std::string &from, const std::string &to,
                   const std::string &message = "Change") const {
    write(path, replaceAll(read(path), from, to));
    return commit(message);
  }

  std::string addHarmless(int count) {
    std::string last;
    for (int added = 0; added < count; ++added) {
      write("lib/Harmless" + std::to_string(++harmless) + ".cpp", "int x;\n");
      last = commit();
    }
    return last;
  }

  Verdict bisect(const std::string &path = test, const std::string &bad = "HEAD") {
    const Context context({.repository = root, .workDirectory = folder.path() / ".git/work"});
    const Repository &repository = context.requireRepository();
    const CommitRange range(repository, good, repository.resolve(bad, "bad revision"));
    std::vector<Finding> findings = {{.failure = failure("bug"), .suspects = {{}}}};
    if (!favourite.empty())
      findings[0].suspects = {{.commit = {favourite}, .probability = 5}};
    journal.reopen();
    return decide({context, options, {}, findings, repository, range},
                  {{0, failure("bug"), {&litTestCheck, path}}}, *this, journal)
        .at(0)
        .verdict;
  }

  std::vector<RunResult> run(const std::vector<Trial> &trials,
                             const Question & /*question*/) override {
    std::vector<RunResult> results;
    results.reserve(trials.size());
    for (const Trial &trial : trials)
      results.push_back(runOne(trial));
    return results;
  }

  Terms termsFor(const Trial &trial, const Question & /*question*/) override {
    return {trial.capture == Capture::Trace || trial.capture == Capture::Graph ? "nothing is built"
                                                                               : "",
            "", "", &recipe};
  }

  bool distrust(Doubt /*doubt*/) override { return false; }

  Recipe recipe;
  std::string good;
  /// The commit that the ranking puts first.
  std::string favourite;
  BisectOptions options;
  int runs = 0;

private:
  static std::string filler(const std::string &name) {
    std::string text;
    for (int line = 0; line < 20; ++line)
      text += name + " line " + std::to_string(line) + ";\n";
    return text;
  }

  static Failure failure(const std::string &message) {
    return {.kind = FailureKind::Crash,
            .signature = Signature::parse("kind=crash | message=" + message)};
  }

  RunResult runOne(const Trial &trial) {
    if (!store)
      store = Repository::open(root);
    Overlay files = filesOf(*store, trial.source).value();
    const auto own = files.extract(trial.check.path);
    const auto text = own ? own.mapped().value_or(FileContent()).text
                          : store->read(trial.source.commit, trial.check.path);
    if (trial.check.path.empty() || !text)
      return {RunResult::Kind::Absent};
    std::string code;
    for (const TreeEntry &file : store->list(trial.source.commit, "lib"))
      if (!files.contains("lib/" + file.name))
        code += store->blob(file.id);
    for (const auto &[path, content] : files)
      code += content ? content->text : "";
    if (contains(code, "BROKEN") || contains(*text, "UNSUPPORTED"))
      return {RunResult::Kind::Untestable};
    if (contains(code, "call helper()") && !contains(code, "define helper()"))
      return {RunResult::Kind::Untestable,
              {{.kind = FailureKind::Compile, .message = "use of undeclared identifier 'helper'"}}};
    const bool flakes = ++runs % 3 == 0 && contains(code, "FLAKE");
    RunResult result = {.kind = RunResult::Kind::Passed, .testSeconds = 0.1};
    if (flakes || contains(code, "BUG") || contains(code, "OTHER")) {
      result.kind = RunResult::Kind::Failed;
      result.failures = {failure(flakes || contains(code, "BUG") ? "bug" : "other")};
      result.expected = contains(*text, "XFAIL");
    }
    return result;
  }

  TemporaryDirectory folder;
  fs::path root = folder.path();
  std::optional<Repository> store;
  Journal journal;
  int harmless = 0;
};

} // namespace culprit
