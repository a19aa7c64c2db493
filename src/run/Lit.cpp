#include "run/Lit.h"

#include "culprit/support/Error.h"
#include "log/LogReader.h"
#include "text/Display.h"
#include "text/Json.h"

#include <fmt/format.h>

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
  RunResult result = {.kind = RunResult::Kind::Passed,
                      .expected = code == "XFAIL",
                      .output = textOf(test, "output")};
  if (code == "PASS" || code == "FLAKYPASS")
    return result;
  if (!result.expected && !isFailingCode(code)) {
    result.kind = RunResult::Kind::Untestable;
    result.obstacle = RunResult::Obstacle::Unsupported;
    result.reason = shorten(fmt::format("lit says {}: {}", code, trim(result.output)), 200);
    return result;
  }
  LogReader reader(rules, site.source);
  reader.readTest(textOf(test, "name"), result.expected ? "FAIL" : code, result.output);
  result.kind = RunResult::Kind::Failed;
  result.failures = reader.finish().failures;
  for (const Failure &failure : result.failures)
    if (failure.kind == FailureKind::Infra)
      throw MachineTrouble(fmt::format("the test stopped for {}; mend that and run the same "
                                       "command again",
                                       failure.message));
  return result;
}

/// Returns the process, and the tests of its result file.
std::pair<ProcessResult, Json> startLit(const LitRequest &request, const Strings &more,
                                        const fs::path &pythonCache, const BuildSite &site) {
  const fs::path resultFile = site.scratch / "result.json";
  makeDirectories(site.scratch);
  fs::remove(resultFile);
  Strings arguments = request.command;
  append(arguments, {"-o", resultFile});
  append(arguments, more);
  // Python's compiled files stay out of the checkout, and lit's filters out of the run.
  const ProcessResult process = site.runLogged(
      {.arguments = arguments,
       .directory = fs::exists(site.build) ? site.build : site.scratch,
       .environment = {{inLitVariable, "1"},
                       {"PYTHONPYCACHEPREFIX", pythonCache},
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
  return {process, member(Json::parse(readFile(resultFile).value_or(""), nullptr, false), "tests")};
}

fs::path pythonCacheFor(const BuildSite &site) {
  const fs::path users = environmentValue("PYTHONPYCACHEPREFIX");
  return users.is_absolute() ? users : site.scratch / "python";
}

RunResult runLitOnce(const LitRequest &request, const fs::path &pythonCache, const BuildSite &site,
                     const Rules &rules) {
  auto [process, tests] =
      startLit(request, {request.dumpInputs ? "-a" : "-v", "-j1", request.test}, pythonCache, site);
  if (process.timedOut)
    tests = Json::array(
        {{{"name", request.test.filename()},
          {"code", "TIMEOUT"},
          {"output", fmt::format("Reached timeout of {} seconds", request.timeoutSeconds)}}});
  RunResult result;
  if (tests.is_array() && tests.size() == 1)
    result = resultOf(tests[0], site, rules);
  else if (process.signal != 0 || contains(process.output, "No space left on device"))
    throw MachineTrouble("lit was killed or ran out of space; check the memory and the disk, and "
                         "run the same command again");
  else
    result = {.reason = shorten("lit does not run the test: " + process.complaint(), 300),
              .obstacle = RunResult::Obstacle::Lit,
              .output = process.output};
  result.testSeconds = process.seconds;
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

std::map<std::string, std::string> litCodesOf(const Strings &command, const Strings &tests,
                                              int seconds, const BuildSite &site) {
  Strings more = {"-q", fmt::format("--max-time={}", seconds)};
  append(more, tests);
  std::map<std::string, std::string> codes;
  for (const Json &test : startLit({.command = command, .timeoutSeconds = 2.0 * seconds}, more,
                                   pythonCacheFor(site), site)
                              .second) {
    const std::string name = textOf(test, "name");
    codes[name.substr(name.rfind(" :: ") + 4)] = textOf(test, "code");
  }
  return codes;
}

std::map<std::string, bool> runLitOnMany(const Strings &command, const Strings &tests, int seconds,
                                         const BuildSite &site) {
  std::map<std::string, bool> passed;
  for (const auto &[name, code] : litCodesOf(command, tests, seconds, site))
    if (code == "PASS" || code == "FAIL")
      passed[name] = code == "PASS";
  return passed;
}

RunResult runLit(const LitRequest &request, const BuildSite &site, const Rules &rules) {
  const fs::path ownCache = site.scratch / "python";
  RunResult result = runLitOnce(request, pythonCacheFor(site), site, rules);
  if (result.obstacle != RunResult::Obstacle::Lit &&
      std::ranges::count(result.failures, FailureKind::Unresolved, &Failure::kind) == 0)
    return result;
  // Python trusts a compiled file that a full disk cut short, so lit's own trouble is checked
  // without any.
  fs::remove_all(ownCache);
  return runLitOnce(request, ownCache, site, rules);
}

} // namespace culprit
