#include "sys/Process.h"
#include "Testing.h"
#include "culprit/support/Error.h"

#include <csignal>

using namespace culprit;

namespace {

ProcessResult shell(const std::string &script, double timeout = 0) {
  return run({.arguments = {"sh", "-c", script}, .timeoutSeconds = timeout, .isolated = true});
}

bool isRunning(const std::string &pid) {
  const std::string status = readFile("/proc/" + std::string(trim(pid)) + "/stat").value_or("");
  return !status.empty() && !contains(status, ") Z ");
}

} // namespace

TEST_CASE("a crash is told from an exit status of the same number") {
  CHECK(shell("exit 9").exitCode == 9);
  CHECK(shell("exit 9").signal == 0);
  CHECK(shell("kill -9 $$").signal == SIGKILL);
  CHECK_THROWS_AS(run({.arguments = {"no-such-program-here"}}), Error);
}

TEST_CASE("large input and output on every pipe do not block") {
  const std::string input(3'000'000, 'x');
  const ProcessResult result =
      run({.arguments = {"sh", "-c", "cat; head -c 1000000 /dev/zero >&2"}, .input = input});
  CHECK(result.output == input);
  CHECK(result.errors.size() == 1'000'000);
}

TEST_CASE("no process outlives its command") {
  const ProcessResult finished = shell("sleep 600 & echo $!");
  CHECK(finished.succeeded());
  CHECK_FALSE(isRunning(finished.output));

  const ProcessResult hung = shell("setsid sleep 600 & echo $!; exec >&- 2>&-; wait", 1);
  CHECK(hung.timedOut);
  CHECK_FALSE(isRunning(hung.output));
}

TEST_CASE("children inherit no tokens") {
  setenv("CULPRIT_TEST_KEYBOARD", "kept", 1);
  for (const std::string name :
       {"GITHUB_TOKEN", "API_KEY", "AWS_ACCESS_KEY_ID", "DB_PASSWD", "GH_PAT"}) {
    setenv(name.c_str(), "secret", 1);
    CHECK(shell("echo $" + name + "$CULPRIT_TEST_KEYBOARD").output == "kept\n");
    unsetenv(name.c_str());
  }
}

TEST_CASE("the code of a commit inherits no login in a URL") {
  setenv("CULPRIT_TEST_PROXY", "http://me:secret@127.0.0.1:9", 1);
  setenv("CULPRIT_TEST_MIRROR", "http://127.0.0.1:9/a@b", 1);
  const auto seenBy = [](bool isSetup) {
    return run({.arguments = {"sh", "-c", "echo $CULPRIT_TEST_PROXY $CULPRIT_TEST_MIRROR"},
                .isolated = true,
                .isSetup = isSetup})
        .output;
  };
  CHECK(seenBy(false) == "http://127.0.0.1:9/a@b\n");
  CHECK(contains(seenBy(true), "secret"));
  unsetenv("CULPRIT_TEST_PROXY");
  unsetenv("CULPRIT_TEST_MIRROR");
}
