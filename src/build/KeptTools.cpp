#include "build/KeptTools.h"

#include "build/UnseenInputs.h"
#include "culprit/support/Error.h"
#include "text/Json.h"

#include <fmt/format.h>

namespace culprit {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tools, built, targets, unbuilt, unbuiltPrograms, programs)

namespace {

/// Changes when the file does. --setup may write the same text anew, so a small file's time is no
/// guide.
std::string versionOf(const std::string &path) {
  constexpr std::uintmax_t small = 1 << 20;
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size <= small)
    return digest({readFile(path).value_or("")});
  return fmt::format("{} {}", size, fs::last_write_time(path).time_since_epoch().count());
}

std::map<std::string, std::string> outsideInputs(const BuildSite &site, const Strings &targets) {
  Strings paths = Dependencies(site.build, site.build).files;
  append(paths, compilerFilesOf(site.build));
  Strings declared = targets;
  declared.emplace_back("build.ninja");
  for (const std::string &path : filesBehind(site, declared))
    paths.push_back(path);
  std::map<std::string, std::string> versions;
  for (const std::string &path : paths)
    if (path.starts_with('/') && !isUnder(path, site.source.string()) &&
        !isUnder(path, site.build.string()))
      versions[path] = versionOf(path);
  return versions;
}

Strings filesForTests(const fs::path &folder) {
  Strings files =
      filesBelow(folder, [](auto name) { return name != "CMakeFiles" && name != "Output"; });
  std::erase_if(files, [](const std::string &path) {
    return path.starts_with(".ninja_") || path == "build.ninja" ||
           path == "compile_commands.json" || path.ends_with("cmake_install.cmake") ||
           path.ends_with(".d");
  });
  return files;
}

void linkInto(const fs::path &from, const fs::path &to) {
  makeDirectories(to.parent_path());
  if (fs::is_symlink(from))
    fs::copy_symlink(from, to);
  else
    fs::create_hard_link(from, to);
}

/// A linker may overwrite its output in place, so a link to it would change too. CMake removes an
/// archive before it writes one.
void copyInto(const fs::path &from, const fs::path &to, const fs::path &earlierCopy) {
  if (fs::is_symlink(from) || from.extension() == ".a") {
    linkInto(from, to);
  } else if (fs::is_regular_file(fs::symlink_status(earlierCopy)) &&
             fs::last_write_time(earlierCopy) == fs::last_write_time(from)) {
    linkInto(earlierCopy, to);
  } else if (fs::is_regular_file(from)) {
    makeDirectories(to.parent_path());
    fs::copy_file(from, to);
    fs::last_write_time(to, fs::last_write_time(from));
  }
}

nlohmann::json recordOf(const fs::path &copy) {
  return nlohmann::json::parse(readFile(copy / "tools.json").value_or(""), nullptr, false);
}

} // namespace

KeptTools::KeptTools(const fs::path &build)
    : build(build), aside(build.string() + ".aside"), store(build.string() + ".tools-v1") {}

std::vector<fs::path> KeptTools::copies() const {
  std::vector<fs::path> all;
  std::error_code error;
  for (const auto &entry : fs::directory_iterator(store, error))
    all.push_back(entry.path());
  std::ranges::sort(all, std::greater(), [](auto &copy) { return fs::last_write_time(copy); });
  return all;
}

void KeptTools::makeRoom() const {
  constexpr size_t mostKept = 8;
  constexpr size_t bothSides = 2;
  for (auto all = copies(); all.size() > bothSides; all.pop_back()) {
    if (all.size() <= mostKept && fs::space(store).available > 4 * diskUsage(all.front()))
      return;
    fs::remove(all.back() / "tools.json");
    fs::remove_all(all.back());
  }
}

void KeptTools::keep(const std::string &state, const Tools &tools, const BuildSite &site) const {
  const fs::path copy = store / state;
  fs::remove(copy / "tools.json");
  fs::remove_all(copy);
  const auto earlier = copies();
  const bool shares = !earlier.empty() && fs::exists(earlier[0] / "tools.json");
  try {
    for (const std::string &path : filesForTests(build))
      if (!tools.unbuilt.contains(path))
        copyInto(build / path, copy / "files" / path, shares ? earlier[0] / "files" / path : "");
  } catch (const fs::filesystem_error &error) {
    throw MachineTrouble(fmt::format("cannot copy the built tools to {}: {}; free some space "
                                     "('culprit clean' shows what is stored)",
                                     copy.string(), error.code().message()));
  }
  // Last, so that a copy which was cut short is never found.
  writeFile(copy / "tools.json",
            nlohmann::json{{"tools", tools}, {"outside", outsideInputs(site, tools.built)}}.dump(
                -1, ' ', false, nlohmann::json::error_handler_t::replace));
  makeRoom();
}

std::optional<Tools> KeptTools::find(const std::string &state) const {
  const auto record = recordOf(store / state);
  return record.is_object() ? std::optional(record.at("tools").get<Tools>()) : std::nullopt;
}

bool KeptTools::areCurrent(const std::string &state) const {
  const auto versions =
      recordOf(store / state).at("outside").get<std::map<std::string, std::string>>();
  return std::ranges::all_of(versions,
                             [](auto &file) { return versionOf(file.first) == file.second; });
}

bool KeptTools::areEqual(const fs::path &left, const fs::path &right) {
  if (!fs::exists(left / "../tools.json") || !fs::exists(right / "../tools.json"))
    return false;
  const Strings files = filesForTests(left);
  return files == filesForTests(right) && std::ranges::all_of(files, [&](const std::string &path) {
           // What matters of LLVM's own libraries is in the programs.
           return (dirName(path) == "lib" && path.ends_with(".a")) ||
                  haveSameContent(left / path, right / path);
         });
}

void KeptTools::forgetAll() const {
  for (const fs::path &copy : copies())
    fs::remove(copy / "tools.json");
  fs::remove_all(store);
}

void KeptTools::vacate() const {
  restore();
  makeDirectories(build);
  fs::rename(build, aside);
  makeDirectories(build);
}

void KeptTools::install(const std::string &state) const {
  const fs::path copy = store / state;
  for (const std::string &path : filesForTests(copy / "files"))
    if (!fs::exists(fs::symlink_status(build / path)))
      linkInto(copy / "files" / path, build / path);
  fs::last_write_time(copy, fs::file_time_type::clock::now());
}

void KeptTools::restore() const {
  if (!fs::exists(aside))
    return;
  fs::remove_all(build);
  fs::rename(aside, build);
}

} // namespace culprit
