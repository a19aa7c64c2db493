#include "sys/Process.h"

#include "culprit/support/Error.h"
#include "sys/Interrupt.h"
#include "sys/Session.h"
#include "text/Regex.h"

#define BOOST_PROCESS_USE_STD_FS
#include <boost/version.hpp>
#if BOOST_VERSION >= 108600
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/env.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/io.hpp>
#include <boost/process/v1/pipe.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/pipe.hpp>
namespace bp = boost::process;
#endif

#include <fmt/format.h>

#include <array>
#include <linux/capability.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace culprit {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE *)>;

bp::environment environmentFor(const Command &command) {
  static const Regex withheld("(?i)TOKEN|SECRET|PASSW(OR)?D|CREDENTIAL|(^|_)KEY(_ID)?$|APIKEY|"
                              "(^|_)(PAT|PASS|AUTH|AUTHORIZATION|COOKIE|WEBHOOK(_URL)?)$|^"
                              "CULPRIT_SETUP_|^GIT_(DIR|WORK_TREE|INDEX_"
                              "FILE|COMMON_DIR|OBJECT_DIRECTORY)$");
  static const Regex loginInUrl(R"(://[^/\s]*@)");
  bp::environment environment;
  for (char *const *entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    const bool isGiven = command.isSetup && name.starts_with("CULPRIT_SETUP_");
    // git and the user's --setup may need a login, but the code of a commit does not.
    if ((name == "SSH_AUTH_SOCK" || loginInUrl.matches(text)) && command.isolated &&
        !command.isSetup)
      continue;
    if (name.size() < text.size() && (isGiven || !withheld.matches(name)) &&
        !command.environment.contains(name))
      environment[name] = std::string(text.substr(name.size() + 1));
  }
  for (const auto &[name, value] : command.environment)
    if (!value.empty())
      environment[name] = value;
  return environment;
}

File inputFor(const Command &command) {
  File file(command.input.empty() ? std::fopen("/dev/null", "r") : std::tmpfile(), std::fclose);
  if (!file || std::fwrite(command.input.data(), 1, command.input.size(), file.get()) !=
                   command.input.size())
    throw MachineTrouble("cannot write a temporary file; free some space in /tmp");
  std::fseek(file.get(), 0, SEEK_SET);
  return file;
}

bp::child start(const Command &command, bp::pipe &output, bp::pipe &errors) {
  const std::string &name = command.arguments.at(0);
  const auto program = contains(name, "/") ? fs::absolute(name) : findProgram(name);
  if (!program)
    throw Error(fmt::format("'{}' is not on PATH; install it and run again", name));
  const auto setUp = [&command](auto &executor) {
    if (command.isolated)
      setsid();
    if (command.onOutput)
      dup2(STDOUT_FILENO, STDERR_FILENO);
    if (!command.directory.empty() && chdir(command.directory.c_str()) != 0) {
      executor.set_error(std::error_code(errno, std::system_category()), "chdir");
      _exit(EXIT_FAILURE);
    }
    // Boost's own limit_handles loses the child's output on some versions.
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    if (command.obeysPermissions)
      prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
    if (command.tracing)
      continueTraced(*command.tracing);
  };
  const File input = inputFor(command);
  try {
    return bp::child(bp::exe = program->string(),
                     bp::args = Strings(command.arguments.begin() + 1, command.arguments.end()),
                     environmentFor(command), (bp::std_in < input.get()), (bp::std_out > output),
                     (bp::std_err > errors), bp::extend::on_exec_setup = setUp);
  } catch (const std::system_error &error) {
    throw Error(fmt::format("cannot run {}: {}", program->string(), error.code().message()));
  }
}

/// Passes on what the two pipes hold. False where nothing came within the wait.
bool readSome(std::array<pollfd, 2> &pipes, int waitMilliseconds, const Command &command,
              ProcessResult &result) {
  if (poll(pipes.data(), pipes.size(), waitMilliseconds) <= 0)
    return false;
  std::array<char, 1 << 16> buffer;
  for (pollfd &pipe : pipes) {
    if (pipe.revents == 0)
      continue;
    const ssize_t size = read(pipe.fd, buffer.data(), buffer.size());
    if (size <= 0)
      pipe.fd = -1;
    else if (command.onOutput)
      command.onOutput(std::string_view(buffer.data(), size));
    else
      (&pipe == pipes.data() ? result.output : result.errors).append(buffer.data(), size);
  }
  return true;
}

} // namespace

ProcessResult run(const Command &command) {
  checkInterrupt();
  const auto started = Clock::now();
  bp::pipe output;
  bp::pipe errors;
  std::optional<Session> session;
  if (command.isolated)
    session.emplace(command.sessionFile);
  bp::child child = start(command, output, errors);
  std::array<pollfd, 2> pipes = {
      {{output.native_source(), POLLIN, 0}, {errors.native_source(), POLLIN, 0}}};
  ProcessResult result;
  if (session)
    session->begin(child.id());
  // A child may close its pipes and run on, or exit while a grandchild holds them.
  while (child.running() && !shouldStop() && !result.timedOut) {
    const bool closed = pipes[0].fd < 0 && pipes[1].fd < 0;
    readSome(pipes, closed ? 1 : 50, command, result);
    result.timedOut = command.timeoutSeconds > 0 && secondsSince(started) > command.timeoutSeconds;
  }
  session.reset();
  if (child.running())
    child.terminate();
  checkInterrupt();
  for (const auto ended = Clock::now(); secondsSince(ended) < 1;)
    if (!readSome(pipes, 0, command, result))
      break;

  const int status = child.native_exit_code();
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result.exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  result.seconds = secondsSince(started);
  return result;
}

std::string ProcessResult::complaint() const {
  static const Regex severe("(?m)^(?:fatal|error): *(.*)$");
  if (const Match match = severe.search(errors))
    return match.str(1);
  const auto lines = splitLines(trim(errors.empty() ? output : errors));
  if (!lines.empty())
    return std::string(lines.back());
  return timedOut ? "it timed out" : fmt::format("exit status {}", exitCode);
}

std::optional<fs::path> findProgram(std::string_view name) {
  for (const std::string &directory : split(environmentValue("PATH"), ":")) {
    fs::path candidate = fs::absolute(directory) / name;
    if (access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate))
      return candidate;
  }
  return std::nullopt;
}

fs::path requireProgram(std::string_view name, std::string_view package) {
  if (auto program = findProgram(name))
    return *program;
  throw Error(
      fmt::format("{} is not on PATH; install it (on Debian: apt install {})", name, package));
}

} // namespace culprit
