#include "sys/Process.h"

#include <fmt/format.h>

#include <elf.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <unordered_map>

namespace culprit {
#ifdef __x86_64__
namespace {

using Address = std::uint64_t;
constexpr char breakpoint = '\xcc';

Address fromHex(const std::string &text) { return std::strtoull(text.c_str(), nullptr, 16); }

struct Function {
  Strings symbols;
  char firstByte = breakpoint;
  bool ran = false;
};
using Functions = std::map<Address, Function>;

/// A stretch of one file's code in a process.
struct Code {
  Address start;
  Address end;
  /// What loading added to the symbols' addresses.
  Address shift;
  Functions *functions;
};

std::string readMemory(pid_t process, Address start, size_t size) {
  std::string bytes(size, '\0');
  const int memory = open(fmt::format("/proc/{}/mem", process).c_str(), O_RDONLY);
  bytes.resize(std::max<ssize_t>(0, pread(memory, bytes.data(), size, static_cast<off_t>(start))));
  close(memory);
  return bytes;
}

bool writeMemory(pid_t process, Address start, std::string_view bytes) {
  const int memory = open(fmt::format("/proc/{}/mem", process).c_str(), O_WRONLY);
  const ssize_t written = pwrite(memory, bytes.data(), bytes.size(), static_cast<off_t>(start));
  close(memory);
  return written == std::ssize(bytes);
}

class Tracer {
public:
  explicit Tracer(const Tracing &tracing) : folder(fs::canonical(tracing.programs)) {}

  /// Returns the exit status of `root`.
  int follow(pid_t root) {
    constexpr long options = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                             PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
    for (int status = 0;;) {
      const pid_t process = waitpid(-1, &status, __WALL);
      if (!WIFSTOPPED(status) && process == root)
        return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
      if (!WIFSTOPPED(status)) {
        loaded.erase(process);
        continue;
      }
      const int event = status >> 16;
      long signal = WSTOPSIG(status);
      if (signal == SIGSTOP) // how each new process reports
        ptrace(PTRACE_SETOPTIONS, process, 0, options);
      if (event == PTRACE_EVENT_EXEC)
        breakAtEntry(process);
      if (event != 0 || signal == SIGSTOP || (signal == SIGTRAP && passBreakpoint(process)))
        signal = 0;
      ptrace(PTRACE_CONT, process, 0, signal);
    }
  }

  std::string listing() const {
    std::string text;
    for (const auto &[path, functions] : files)
      for (const auto &[address, function] : functions)
        for (const std::string &symbol : function.symbols)
          if (function.firstByte != breakpoint)
            text += fmt::format("{}{}\n", function.ran ? '+' : '-', symbol);
    return text;
  }

private:
  Functions &functionsOf(const std::string &path) {
    const auto [known, isNew] = files.try_emplace(path);
    const std::string symbols =
        isNew ? run({.arguments = {"nm", "--no-sort", "--defined-only", path}}).output : "";
    for (const std::string_view line : splitLines(symbols))
      if (const Strings fields = split(line, " "); fields.size() == 3 && contains("tTW", fields[1]))
        known->second[fromHex(fields[0])].symbols.push_back(fields[2]);
    return known->second;
  }

  const std::vector<Code> &codeOf(pid_t process) {
    const auto [known, isNew] = loaded.try_emplace(process);
    const std::string maps =
        isNew ? readFile(fmt::format("/proc/{}/maps", process)).value_or("") : "";
    std::map<std::string, Address> bases;
    for (const std::string_view line : splitLines(maps)) {
      const std::string path(line.substr(std::min(line.find('/'), line.size())));
      const Strings fields = split(line, "- ");
      const Address base = bases.try_emplace(path, fromHex(fields[0])).first->second;
      if (!isUnder(path, folder) || !contains(line, " r-xp "))
        continue;
      Functions &functions = functionsOf(path);
      // A program that is not position-independent is loaded where its symbols say.
      const bool isFixed = functions.lower_bound(base) != functions.end();
      known->second.push_back(
          {fromHex(fields[0]), fromHex(fields[1]), isFixed ? 0 : base, &functions});
    }
    return known->second;
  }

  /// Shared libraries have been loaded by the time that the program itself starts.
  void breakAtEntry(pid_t process) {
    loaded.erase(process);
    std::error_code gone;
    if (!isUnder(fs::read_symlink(fmt::format("/proc/{}/exe", process), gone).string(), folder))
      return;
    const std::string values = readFile(fmt::format("/proc/{}/auxv", process)).value_or("");
    for (size_t at = 0; at + sizeof(Elf64_auxv_t) <= values.size(); at += sizeof(Elf64_auxv_t)) {
      Elf64_auxv_t value;
      std::memcpy(&value, &values[at], sizeof value);
      if (value.a_type != AT_ENTRY)
        continue;
      entries[process] = readMemory(process, value.a_un.a_val, 1);
      writeMemory(process, value.a_un.a_val, {&breakpoint, 1});
    }
  }

  void breakAtFunctions(pid_t process) {
    for (const Code &code : codeOf(process)) {
      std::string bytes = readMemory(process, code.start, code.end - code.start);
      for (auto &[address, function] : *code.functions)
        if (const Address at = address + code.shift - code.start;
            at < bytes.size() && !function.ran)
          function.firstByte = std::exchange(bytes[at], breakpoint);
      writeMemory(process, code.start, bytes);
    }
  }

  /// False where the trap is the program's own.
  bool passBreakpoint(pid_t process) {
    user_regs_struct registers = {};
    ptrace(PTRACE_GETREGS, process, 0, &registers);
    const Address at = --registers.rip;
    bool ours = false;
    if (const auto entry = entries.extract(process)) {
      ours = writeMemory(process, at, entry.mapped());
      breakAtFunctions(process);
    } else {
      for (const Code &code : codeOf(process))
        if (const auto hit = code.functions->find(at - code.shift);
            at >= code.start && at < code.end && hit != code.functions->end() &&
            hit->second.firstByte != breakpoint)
          ours = hit->second.ran = writeMemory(process, at, {&hit->second.firstByte, 1});
    }
    return ours && ptrace(PTRACE_SETREGS, process, 0, &registers) == 0;
  }

  std::string folder;
  std::map<std::string, Functions> files;
  std::unordered_map<pid_t, std::vector<Code>> loaded;
  /// The first byte of each program that has yet to start.
  std::unordered_map<pid_t, std::string> entries;
};

} // namespace

void continueTraced(const Tracing &tracing) {
  const pid_t child = fork();
  if (child == 0 && ptrace(PTRACE_TRACEME, 0, 0, 0) == 0)
    raise(SIGSTOP);
  if (child <= 0)
    return;
  // The parent waits until a descriptor is closed, as it would be by executing the command.
  close_range(STDERR_FILENO + 1, ~0U, 0);
  try {
    Tracer tracer(tracing);
    const int status = tracer.follow(child);
    writeFile(tracing.file, tracer.listing());
    _exit(status);
  } catch (const std::exception &) {
    _exit(EXIT_FAILURE);
  }
}
#else
void continueTraced(const Tracing & /*tracing*/) {}
#endif

} // namespace culprit
