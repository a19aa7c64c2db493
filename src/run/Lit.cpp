#include "run/Lit.h"

#include "culprit/support/Error.h"
#include "log/LogReader.h"
#include "log/Markers.h"
#include "text/Display.h"
#include "text/Json.h"

#include <fmt/core.h>

#include <unistd.h>

namespace culprit {
namespace {

Strings commandFor(const fs::path &lit) {
  if (lit.extension() != ".py" && access(lit.c_str(), X_OK) == 0)
    return {lit};
  return {requireProgram("python3", "python3"), lit};
}

RunResult resultOf(const Json &test, const BuildSite &site, const Rules &rules) {
  const std::string code = textOf(test, "code");
  if (code == "PASS" || code == "XFAIL" || code == "FLAKYPASS")
    return {RunResult::Kind::Passed};
  if (!isFailingCode(code))
    return {RunResult::Kind::Untestable,
            {},
            shorten(fmt::format("lit says {}: {}", code, trim(textOf(test, "output"))), 200)};
  LogReader reader(rules, site.source);
  reader.readTest(textOf(test, "name"), code, textOf(test, "output"));
  RunResult result = {RunResult::Kind::Failed, reader.finish().failures};
  for (const Failure &failure : result.failures)
    if (failure.kind == FailureKind::Infra)
      throw MachineTrouble(fmt::format("the test stopped for {}; mend that and run the same "
                                       "command again",
                                       failure.message));
  return result;
}

} // namespace

std::vector<fs::path> installedLlvmRoots() {
  std::vector<fs::path> roots;
  std::error_code error;
  for (const auto &entry : fs::directory_iterator("/usr/lib", error))
    if (entry.path().filename().string().starts_with("llvm-"))
      roots.push_back(entry.path());
  std::ranges::sort(roots, std::greater());
  return roots;
}

void refuseSpaces(const fs::path &folder, std::string_view test, std::string_view wayOut) {
  static const Regex unquoted(R"((?m)RUN:.*[\s<>=]%[sSpt]\b)");
  if (contains(folder.string(), " ") && unquoted.matches(test))
    throw Error(fmt::format("lit cannot run this test below '{}', which has a space; {}",
                            folder.string(), wayOut));
}

Strings findLit(const fs::path &build, const std::string &chosen) {
  static const Regex external(R"((?m)^LLVM_EXTERNAL_LIT:\w+=(.+)$)");
  if (!chosen.empty()) {
    const auto lit = fs::is_regular_file(chosen) ? fs::absolute(chosen) : findProgram(chosen);
    if (!lit)
      throw Error(fmt::format("--lit {} does not exist; give the path of lit or lit.py", chosen));
    return commandFor(*lit);
  }
  const std::string cache = readFile(build / "CMakeCache.txt").value_or("");
  std::vector<fs::path> places = {build / "bin" / "llvm-lit", external.search(cache)[1],
                                  findProgram("llvm-lit").value_or(""),
                                  findProgram("lit").value_or("")};
  for (const fs::path &root : installedLlvmRoots())
    places.insert(places.end(), {root / "bin/lit", root / "build/utils/lit/lit.py"});
  for (const fs::path &place : places)
    if (fs::is_regular_file(place))
      return commandFor(place);
  throw Error("cannot find lit; install it (on Debian: apt install llvm-19-tools) or pass --lit");
}

LitRun runLit(const LitRequest &request, const BuildSite &site, const Rules &rules) {
  const fs::path resultFile = site.build / "CMakeFiles" / "culprit-result.json";
  makeDirectories(resultFile.parent_path());
  fs::remove(resultFile);
  Strings arguments = request.command;
  append(arguments, {request.dumpInputs ? "-a" : "-v", "-j1", "-o", resultFile, request.test});
  // Python's compiled files stay out of the checkout, and lit's filters out of the run.
  fs::path pythonCache = environmentValue("PYTHONPYCACHEPREFIX");
  if (!pythonCache.is_absolute())
    pythonCache = site.build / "CMakeFiles" / "culprit-python";
  const ProcessResult process = site.runLogged(
      {.arguments = arguments,
       .directory = site.build,
       .environment = {{"PYTHONPYCACHEPREFIX", pythonCache},
                       {"PYTHONDONTWRITEBYTECODE", ""},
                       {"LIT_OPTS", ""},
                       {"LIT_FILTER", ""},
                       {"LIT_FILTER_OUT", ""},
                       {"LIT_XFAIL", ""},
                       {"LIT_NUM_SHARDS", ""},
                       {"LIT_RUN_SHARD", ""},
                       {"FILECHECK_OPTS",
                        request.dumpInputs ? "--dump-input=always --dump-input-filter=all" : ""}},
       .timeoutSeconds = request.timeoutSeconds});

  Json tests = member(Json::parse(readFile(resultFile).value_or(""), nullptr, false), "tests");
  if (process.timedOut)
    tests = Json::array(
        {{{"name", request.test.filename()},
          {"code", "TIMEOUT"},
          {"output", fmt::format("Reached timeout of {} seconds", request.timeoutSeconds)}}});
  LitRun run;
  if (tests.is_array() && tests.size() == 1)
    run = {resultOf(tests[0], site, rules), textOf(tests[0], "output")};
  else if (process.signal != 0 || contains(process.output, "No space left on device"))
    throw MachineTrouble("lit was killed or ran out of space; check the memory and the disk, and "
                         "run the same command again");
  else
    run.result.reason = shorten("lit does not run the test: " + process.complaint(), 300);
  run.result.testSeconds = process.seconds;
  return run;
}

} // namespace culprit
