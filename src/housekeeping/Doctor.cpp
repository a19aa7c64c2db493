#include "housekeeping/Housekeeping.h"

#include "ci/GitHub.h"
#include "run/Lit.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <unistd.h>

namespace culprit {
namespace {

using Health = Checkup::Health;

struct Program {
  const char *role;
  /// Any of them will do.
  Strings names;
  const char *package;
  /// The oldest that works, as major and minor.
  std::pair<int, int> oldest;
  /// What is lost without it, where bisect works all the same.
  const char *loss = nullptr;
};

Checkup checkProgram(const Program &program) {
  static const Regex version(R"((\d+)\.(\d+)[\d.]*)");
  const std::string fix = fmt::format("install it (on Debian: apt install {})", program.package);
  const Health without = program.loss != nullptr ? Health::Warning : Health::Problem;
  for (const std::string &name : program.names) {
    if (!findProgram(name))
      continue;
    const ProcessResult answer = run({.arguments = {name, "--version"}, .timeoutSeconds = 20});
    const Match match = version.search(answer.output);
    if (!answer.succeeded() || !match)
      return {program.role, without, fmt::format("{} does not run: {}", name, answer.complaint()),
              fix};
    if (std::pair(match.number(1), match.number(2)) < program.oldest)
      return {program.role, without,
              fmt::format("{} {} is older than {}.{}", name, match[0], program.oldest.first,
                          program.oldest.second),
              "upgrade it"};
    return {program.role, Health::Ok, fmt::format("{} {}", name, match[0])};
  }
  return {program.role, without,
          fmt::format("{} is not on PATH{}", join(program.names, " or "),
                      program.loss != nullptr ? fmt::format(", so {}", program.loss) : ""),
          fix};
}

Checkup checkCompiler(const char *role, const char *variable, const char *usual, const char *text) {
  Strings command = split(environmentValue(variable), " ");
  if (command.empty())
    command = {usual};
  const std::string fix =
      fmt::format("install one (on Debian: apt install g++), or set {}", variable);
  if (!fs::exists(command[0]) && !findProgram(command[0]))
    return {role, Health::Problem, command[0] + " is not on PATH", fix};
  const TemporaryDirectory scratch;
  const std::string source = std::string_view(variable) == "CC" ? "try.c" : "try.cpp";
  writeFile(scratch.path() / source, text);
  command.push_back(source);
  const ProcessResult built =
      run({.arguments = command, .directory = scratch.path(), .timeoutSeconds = 60});
  if (!built.succeeded())
    return {role, Health::Problem,
            fmt::format("{} cannot build a program: {}", command[0], built.complaint()), fix};
  return {role, Health::Ok, command[0] + " builds a program"};
}

Checkup checkCheckout(const Context &context) {
  if (const std::string refusal = context.repository ? "" : Repository::refusalOf(".");
      !refusal.empty())
    return {"checkout", Health::Problem, "git does not open it", refusal};
  if (!context.repository)
    return {"checkout", Health::Warning,
            "this folder is not in a git checkout, so failures can be read but not bisected",
            "run culprit in llvm-project, or pass --repo"};
  const Repository &repository = *context.repository;
  const std::string root = repository.root();
  const auto head = repository.tryResolve("HEAD");
  if (!head)
    return {"checkout", Health::Problem, root + " has no commit", "fetch or clone its history"};
  if (repository.isShallow())
    return {"checkout", Health::Warning, root + " is shallow, and may lack a failure's range",
            "run 'git fetch --unshallow'"};
  if (Tree{repository, *head}.isLlvmProject())
    return {"checkout", Health::Ok, root + " is llvm-project"};
  if (!repository.entry(*head, "CMakeLists.txt"))
    return {"checkout", Health::Warning, root + " has no CMakeLists.txt at its top",
            "name the folder that has one with --source-dir"};
  try {
    return {"checkout", Health::Ok,
            fmt::format("{} is a CMake project, and lit is {}", root, findLit({}, "").back())};
  } catch (const Error &error) {
    return {"checkout", Health::Warning, root + " is a CMake project", error.what()};
  }
}

/// What the checkout itself asks for, if that is more than culprit needs.
std::pair<int, int> oldestCMake(const Context &context) {
  static const Regex required(R"((?im)^\s*cmake_minimum_required\s*\(\s*VERSION\s+(\d+)\.(\d+))");
  std::pair oldest = {3, 20};
  for (const char *file : {"llvm/CMakeLists.txt", "CMakeLists.txt"}) {
    const std::string text =
        context.repository ? readFile(context.repository->root() / file).value_or("") : "";
    if (const Match match = required.search(text))
      oldest = std::max(oldest, {match.number(1), match.number(2)});
  }
  return oldest;
}

Checkup checkDisk(const Context &context) {
  constexpr std::uintmax_t enough = std::uintmax_t{20} << 30;
  const std::string work = context.workDirectory;
  constexpr auto elsewhere = "choose another folder with --work-dir";
  fs::path existing = work;
  while (access(existing.c_str(), F_OK) != 0)
    existing = existing.parent_path();
  if (!fs::is_directory(existing) || access(existing.c_str(), W_OK) != 0)
    return {"disk", Health::Problem, work + " cannot be written", elsewhere};
  if (contains(work, " "))
    return {"disk", Health::Warning, work + " has a space, which many lit tests cannot cope with",
            elsewhere};
  const std::uintmax_t free = fs::space(existing).available;
  const std::string detail = fmt::format("{} free for {}", formatSize(free), work);
  if (free < enough)
    return {"disk", Health::Warning,
            detail + ", and builds of LLVM with their cache may need 20 GB",
            fmt::format("free some space with 'culprit clean', or {}", elsewhere)};
  return {"disk", Health::Ok, detail};
}

Checkup checkToken(const std::string &githubApi) {
  constexpr auto fix = "set GITHUB_TOKEN, or run 'gh auth login'";
  try {
    if (GitHub(githubApi, "").hasToken())
      return {"GitHub token", Health::Ok, "a token was found; doctor has not sent it anywhere"};
    return {"GitHub token", Health::Warning, "there is none, so job logs and --post are refused",
            fix};
  } catch (const Error &error) {
    return {"GitHub token", Health::Warning, error.what(), fix};
  }
}

} // namespace

std::vector<Checkup> checkMachine(const Context &context, const std::string &githubApi) {
  const std::vector<Program> programs = {
      {"git", {"git"}, "git", {2, 38}},
      {"CMake", {"cmake"}, "cmake", oldestCMake(context)},
      {"Ninja", {"ninja"}, "ninja-build", {1, 10}},
      {"Python", {"python3"}, "python3", {3, 8}},
      {"compiler cache", {"ccache", "sccache"}, "ccache", {}, "each probe compiles far more"},
      {"fast linker", {"mold", "ld.lld"}, "mold", {}, "each probe links more slowly"}};
  std::vector<Checkup> checkups = {checkCheckout(context)};
  for (const Program &program : programs)
    checkups.push_back(checkProgram(program));
  checkups.insert(checkups.end(),
                  {checkCompiler("C compiler", "CC", "cc", "int main(void) { return 0; }\n"),
                   checkCompiler("C++ compiler", "CXX", "c++", "#include <new>\nint main() {}\n"),
                   checkDisk(context), checkToken(githubApi)});
  return checkups;
}

} // namespace culprit
