#include "run/StandIns.h"

#include "run/Lit.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr auto hiddenFolder = "CMakeFiles/culprit-hidden";
constexpr auto standInList = "CMakeFiles/culprit-stand-ins-v1";
constexpr std::string_view standInHeader = "#!/bin/sh\n# culprit has not built this program.\n";

fs::path callsFile(const BuildSite &site) { return site.scratch / "called"; }

} // namespace

StandIns::StandIns(BuildSite where, const Strings &programs) : site(std::move(where)) {
  makeDirectories(site.scratch);
  fs::remove(callsFile(site));
  writeFile(site.build / standInList, join(programs, "\n"));
  for (const std::string &program : programs) {
    const fs::path path = site.build / program;
    if (fs::exists(fs::symlink_status(path))) {
      makeDirectories((site.build / hiddenFolder / program).parent_path());
      fs::rename(path, site.build / hiddenFolder / program);
    }
    writeFile(path, fmt::format("{}echo \"${{{}:-0}}\"{} >> {}\nexit 127\n", standInHeader,
                                inLitVariable, shellJoin({program}), shellJoin({callsFile(site)})));
    fs::permissions(path, fs::perms::owner_all);
    // Should it ever be left behind, Ninja takes it for out of date.
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::years(30));
  }
}

StandIns::~StandIns() {
  try {
    removeFrom(site.build);
  } catch (const std::exception &) {
    return; // the next build in this folder tries again
  }
}

void StandIns::removeFrom(const fs::path &build) {
  for (const std::string &program : split(readFile(build / standInList).value_or(""), "\n")) {
    constexpr std::uintmax_t largest = 1 << 14;
    std::error_code absent;
    const fs::path path = build / program;
    if (!fs::is_symlink(path) && fs::file_size(path, absent) < largest &&
        readFile(path).value_or("").starts_with(standInHeader))
      fs::remove(path);
    if (!fs::exists(fs::symlink_status(path)))
      fs::rename(build / hiddenFolder / program, path, absent);
  }
  fs::remove_all(build / hiddenFolder);
  fs::remove(build / standInList);
}

StandIns::Calls StandIns::takeCalls() const {
  Calls calls;
  for (const std::string &line : split(readFile(callsFile(site)).value_or(""), "\n"))
    addOnce(line[0] == '0' ? calls.byTest : calls.byLit, line.substr(1));
  fs::remove(callsFile(site));
  return calls;
}

} // namespace culprit
