#include "Testing.h"
#include "ci/BotConfiguration.h"
#include "ci/Buildbot.h"
#include "ci/GitHub.h"
#include "ci/LogLines.h"

using namespace culprit;

TEST_CASE("Buildbot's URLs give the base, the builder, the build and the step") {
  const auto parsed = [](const char *text) {
    const BuildbotUrl url = parseBuildbotUrl(text).value_or(BuildbotUrl());
    return join(
        {url.base, url.builder, std::to_string(url.build), std::to_string(url.step.value_or(-1))},
        " ");
  };
  CHECK(parsed("https://ci.example/buildbot/#/builders/153/builds/7305") ==
        "https://ci.example/buildbot/ 153 7305 -1");
  CHECK(parsed("http://ci.example:8011/#builders/3/builds/4/steps/7/logs/stdio") ==
        "http://ci.example:8011/ 3 4 7");
  CHECK(parsed("http://ci.example:8011/builders/clang-x/builds/4/steps/test/logs/stdio") ==
        "http://ci.example:8011/ clang-x 4 -1");
  CHECK(parsed("https://ci.example/a/b/#/builders/9") == "https://ci.example/a/b/ 9 0 -1");
  CHECK(parsed("https://ci.example/api/v2/builders/9/builds/2") == "https://ci.example/ 9 2 -1");
  CHECK_FALSE(parseBuildbotUrl("https://ci.example/green/job/clang/12/"));
}

TEST_CASE("GitHub's URLs give their ids, which exceed 32 bits") {
  const GitHubUrl job =
      parseGitHubUrl(
          "https://github.com/o/r/actions/runs/24326000001/job/71020000002?pr=12#step:5:2")
          .value_or(GitHubUrl());
  CHECK(job.repository == "o/r");
  CHECK(job.run == 24326000001);
  CHECK(job.job == 71020000002);
  CHECK(job.pullRequest == 12);
  CHECK(parseGitHubUrl("https://github.com/o/r/pull/7/files#issuecomment-5000000000")
            .value_or(GitHubUrl())
            .comment == 5000000000);
}

TEST_CASE("lines that Buildbot split are rejoined, by characters and across pages") {
  const std::string piece = "\u00e9" + std::string(4094, 'x');
  LogLines lines(/*stdio=*/true);
  CHECK(lines.add("h  SECRET=1\no" + piece + "\no\n") == "\n" + piece);
  CHECK(lines.add("orest\nenext\n") == "rest\nnext\n");
}

TEST_CASE("only settings that decide behaviour are replayed, and never a program or a path") {
  ParsedLog log;
  log.cmakeCommand = {"-D",
                      "LLVM_TARGETS_TO_BUILD='ARM'",
                      "-DBUILD_SHARED_LIBS:BOOL=True",
                      "-DCMAKE_CXX_COMPILER_LAUNCHER=/tmp/run-me",
                      "-DCMAKE_BUILD_TYPE=$(run-me)",
                      "-DLLVM_ENABLE_PROJECTS=../../tmp",
                      "-DLLVM_USE_LINKER=/tmp/run-me",
                      "-DLLVM_ENABLE_WERROR=ON",
                      "-C",
                      "/src/Bot.cmake"};
  log.origin = {.builder = "clang-riscv64-win", .step = "ninja check stage 2"};
  const BotConfiguration bot = configurationOf(log, defaultRules());
  CHECK(bot.kept == Strings{"-DLLVM_TARGETS_TO_BUILD=ARM", "-DBUILD_SHARED_LIBS=True"});
  CHECK(bot.dropped.size() == 5);
  CHECK(bot.linker.empty());
  CHECK(bot.cacheFiles == Strings{"/src/Bot.cmake"});
  CHECK(bot.secondStage);
  CHECK(bot.host.empty());
  for (const char *difference : {"Windows", "riscv64"})
    CHECK(contains(join(bot.unmatched, ";"), difference));
}

TEST_CASE("of compiler flags, only the harmless ones are replayed") {
  const auto kept = [](const char *setting) {
    ParsedLog log;
    log.cmakeCommand = {setting};
    return join(configurationOf(log, defaultRules()).kept, " ");
  };
  CHECK(
      kept("-DCMAKE_CXX_FLAGS=-U_GLIBCXX_DEBUG -fplugin=run.so -B/tmp -Wl,-run -mcpu=cortex-a15") ==
      "-DCMAKE_CXX_FLAGS=-U_GLIBCXX_DEBUG -mcpu=cortex-a15");
  CHECK(kept("-DCMAKE_C_FLAGS=@options -specs=mine -wrapper run").empty());
  CHECK(kept("-DCMAKE_C_FLAGS=") == "-DCMAKE_C_FLAGS=");
  CHECK(kept("-DLLVM_RUNTIME_TARGETS=../../tmp").empty());
  CHECK(kept("-DLLVM_TABLEGEN=run").empty());
}

TEST_CASE("without a cmake command, a failure may still imply a setting") {
  const auto implied = [](const char *test, const char *message, const char *builder = "") {
    const ParsedLog log = {{.builder = builder}, {{.test = test, .message = message}}};
    return configurationOf(log, defaultRules()).kept;
  };
  CHECK(implied("LLVM :: a.ll", "LeakSanitizer: leak") == Strings{"-DLLVM_USE_SANITIZER=Address"});
  CHECK(implied("Clang :: a.c", "UndefinedBehaviorSanitizer: shift") ==
        Strings{"-DLLVM_USE_SANITIZER=Undefined"});
  CHECK(implied("AddressSanitizer-x86_64-linux :: a.c", "AddressSanitizer: SEGV").empty());
  CHECK(implied("LLVM :: a.ll", "Bad machine code", "llvm-expensive-checks") ==
        Strings{"-DLLVM_ENABLE_EXPENSIVE_CHECKS=ON"});
}

TEST_CASE("MemorySanitizer is left out where its false reports could pass for the failure") {
  const auto configured = [](const Strings &command, FailureKind kind = FailureKind::Sanitizer) {
    ParsedLog log = {{}, {{.kind = kind, .test = "LLVM :: a.ll", .message = "MemorySanitizer: x"}}};
    log.cmakeCommand = command;
    return configurationOf(log, defaultRules());
  };
  const std::string setting = "-DLLVM_USE_SANITIZER=MemoryWithOrigins";
  const BotConfiguration bot = configured(
      {setting, "-DCMAKE_CXX_FLAGS=-O1 -fsanitize=memory -fsanitize-memory-track-origins"});
  CHECK(bot.kept == Strings{"-DCMAKE_CXX_FLAGS=-O1"});
  CHECK(bot.dropped == Strings{"LLVM_USE_SANITIZER", "CMAKE_CXX_FLAGS"});
  CHECK(bot.unmatched.size() == 1);
  CHECK(configured({}).kept.empty());
  CHECK(configured({}).unmatched == bot.unmatched);
  CHECK(configured({setting}, FailureKind::Compile).kept == Strings{setting});
  CHECK(configured({setting, "../runtimes"}).kept == Strings{setting});
}
