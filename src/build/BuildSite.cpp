#include "build/BuildSite.h"

#include "culprit/support/Error.h"
#include "sys/Progress.h"
#include "text/Display.h"
#include "text/Regex.h"

#include <fmt/format.h>

#include "sys/Subprogram.h"
#include <fstream>

namespace culprit {

ProcessResult BuildSite::runLogged(Command command) const {
  static const Regex progress(R"((?m)^\[(\d+/\d+)\] )");
  constexpr size_t mostKept = size_t{64} << 20;
  makeDirectories(log.parent_path());
  std::ofstream file(log, std::ios::app | std::ios::binary);
  file << "$ " << (command.isSetup ? "(the --setup command)" : shellJoin(command.arguments))
       << "\n";
  std::string output;
  if (!resources.empty()) {
    Strings counted = subprogram("resources");
    counted.push_back(resources);
    append(counted, command.arguments);
    command.arguments = std::move(counted);
  }
  command.isolated = true;
  command.sessionFile = sessionFile;
  command.tracing = tracing;
  command.obeysPermissions = readOnlySource;
  command.onOutput = [&](std::string_view chunk) {
    if (output.size() < mostKept) {
      output += chunk;
      file << chunk << std::flush;
    }
    if (const Match match = progress.search(chunk))
      showStatus(fmt::format("{}: building {}", label, match[1]));
  };
  ProcessResult result = run(command);
  result.output = std::move(output);
  if (!file.flush())
    throw MachineTrouble(fmt::format("cannot write {}; the disk may be full, so free some space "
                                     "('culprit clean' shows what is stored)",
                                     log.string()));
  if (!result.succeeded())
    requireFreeSpace();
  return result;
}

void BuildSite::requireFreeSpace() const {
  constexpr std::uintmax_t least = 256 << 10;
  std::error_code error;
  if (const auto space = fs::space(build, error); !error && space.available < least)
    throw MachineTrouble(fmt::format("the disk that holds {} is full; free some space "
                                     "('culprit clean' shows what is stored)",
                                     build.string()));
}

Strings filesBelow(const fs::path &root, const std::function<bool(std::string_view)> &enters) {
  Strings files;
  const size_t skipped = (root / "").string().size();
  for (auto entry = fs::recursive_directory_iterator(root); entry != fs::end(entry); ++entry) {
    if (entry->is_symlink() || !entry->is_directory())
      files.push_back(entry->path().string().substr(skipped));
    else if (!enters(entry->path().filename().string()))
      entry.disable_recursion_pending();
  }
  std::ranges::sort(files);
  return files;
}

bool haveSameContent(const fs::path &left, const fs::path &right) {
  std::error_code error;
  if (fs::is_symlink(left) || fs::is_symlink(right))
    return fs::read_symlink(left, error) == fs::read_symlink(right, error);
  return fs::is_regular_file(left) && fs::is_regular_file(right) &&
         (fs::equivalent(left, right) ||
          (fs::file_size(left) == fs::file_size(right) && readFile(left) == readFile(right)));
}

} // namespace culprit
