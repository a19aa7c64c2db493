#include "build/UserBuild.h"

#include "culprit/support/Error.h"
#include "locate/Tree.h"
#include "text/Regex.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr auto anySource = "/<source>";
constexpr auto anyBuild = "/<build>";

std::string cacheValue(const fs::path &build, std::string_view name) {
  return Regex(fmt::format(R"((?m)^{}:\w+=(.+)$)", name))
      .search(readFile(build / "CMakeCache.txt").value_or(""))
      .str(1);
}

bool belongsTo(const fs::path &checkout, const std::string &source) {
  const auto owner = fs::exists(source) ? Repository::find(source) : std::nullopt;
  return owner && fs::equivalent(owner->root(), checkout);
}

} // namespace

std::string movePaths(std::string_view text, Moves moves) {
  // A build folder often lies inside the checkout.
  std::ranges::sort(moves, std::greater(), [](auto &move) { return move.first.size(); });
  constexpr std::string_view separators = " \t\n=;,:'\"\\<>";
  std::string moved;
  for (size_t slash = text.find('/'); slash != std::string_view::npos; slash = text.find('/')) {
    moved += text.substr(0, slash);
    text.remove_prefix(slash);
    for (const auto &[from, to] : moves) {
      std::string_view rest = text;
      if (consumePrefix(rest, from) &&
          (rest.empty() || rest[0] == '/' || contains(separators, rest.substr(0, 1)))) {
        moved += to;
        text = rest;
        break;
      }
    }
    const std::string_view tail = text.substr(0, text.find_first_of(separators));
    moved += tail;
    text.remove_prefix(tail.size());
  }
  return moved += text;
}

Strings cacheOf(const fs::path &build) {
  static const Regex entry(R"((?m)^[^#/"\n][^:\n]*:\w+=.*)");
  // Other internal entries stay: a module that finds its settings expects its results too.
  static const Regex cmakesOwn(R"(^(?:CMAKE_\w+:INTERNAL|CMAKE_MAKE_PROGRAM:\w+|)"
                               R"([^:]*-(?:ADVANCED|STRINGS|MODIFIED):INTERNAL|[^:]*:STATIC)=)");
  const std::string text = readFile(build / "CMakeCache.txt").value_or("");
  Strings settings;
  for (const Match &match : entry.searchAll(text))
    if (!cmakesOwn.matches(match[0]))
      settings.push_back("-D" + match.str(0));
  return settings;
}

std::string nameOfEntry(const std::string &entry) { return entry.substr(2, entry.find(':') - 2); }

fs::path configuredSourceOf(const fs::path &build) {
  return cacheValue(build, "CMAKE_HOME_DIRECTORY");
}

std::string ninjaOf(const fs::path &build) {
  const std::string named = cacheValue(build, "CMAKE_MAKE_PROGRAM");
  return cacheValue(build, "CMAKE_GENERATOR") == "Ninja" && fs::exists(named) ? named : "ninja";
}

void requireBuildOf(const fs::path &checkout, const fs::path &build) {
  const std::string source = cacheValue(build, "CMAKE_HOME_DIRECTORY");
  if (!source.empty() && !belongsTo(checkout, source))
    throw Error(fmt::format("{} builds {}, which is not in this checkout, so it says nothing about "
                            "these commits; choose another --build-dir, or leave it out",
                            build.string(), source));
}

UserBuild::UserBuild(const fs::path &folder, const Repository &repository)
    : build(cacheValue(folder, "CMAKE_CACHEFILE_DIR")),
      checkout(cacheValue(folder, "CMAKE_HOME_DIRECTORY")) {
  if (checkout.empty())
    throw Error(fmt::format("{} has no CMakeCache.txt; give --build-dir a folder that CMake has "
                            "configured, or leave it out",
                            folder.string()));
  requireBuildOf(repository.root(), folder);
  if (std::error_code gone; !fs::equivalent(build, folder, gone))
    throw Error(fmt::format("{} was configured as {} and then moved or copied; give --build-dir "
                            "the original, or configure this one again",
                            folder.string(), build.string()));
  if (fs::exists(folder / "CMakeLists.txt"))
    throw Error(fmt::format("{} holds the source too; give --build-dir a separate build folder, or "
                            "leave it out",
                            folder.string()));
  sourceDirectory = normalPath(fs::relative(checkout, repository.root()).string());
  for ([[maybe_unused]] const std::string &level : split(sourceDirectory, "/"))
    checkout = checkout.parent_path();

  // What git does not track, such as a toolchain or another project, stays where it is.
  const Regex inCheckout(Regex::quote(checkout.string()) + R"(/([^\s;]*))");
  commit = repository.resolve("HEAD", "revision");
  const auto isTracked = [&](const Match &match) {
    const std::string path = normalPath(match[1]);
    return path.empty() || (!path.starts_with("..") && repository.entry(commit, path));
  };
  for (const std::string &entry : cacheOf(build)) {
    const std::string setting = movePaths(entry, {{build, anyBuild}});
    cache.push_back(std::ranges::all_of(inCheckout.searchAll(setting), isTracked)
                        ? movePaths(setting, {{checkout, anySource}})
                        : setting);
  }
}

Strings UserBuild::settingsAt(const BuildSite &site) const {
  Strings settings;
  for (const std::string &setting : cache)
    settings.push_back(replaceAll(replaceAll(setting, anySource, site.source.string()), anyBuild,
                                  site.build.string()));
  return settings;
}

Moves UserBuild::movesTo(const BuildSite &site) const {
  return {{build, site.build}, {checkout, site.source}};
}

bool UserBuild::isCurrent(const Strings &programs, const Repository &repository) const {
  auto made = fs::file_time_type::max();
  std::error_code missing;
  for (const std::string &program : programs)
    if (const auto time = fs::last_write_time(build / "bin" / program, missing); !missing)
      made = std::min(made, time);
  const auto isNewer = [&](const std::string &path) {
    return !isInTestFolder(path) && fs::last_write_time(checkout / path, missing) > made;
  };
  return made != fs::file_time_type::max() &&
         std::ranges::none_of(split(repository.git({"ls-files", "*.h", "*.td", "*.def"}), "\n"),
                              isNewer);
}

fs::path findUserBuild(const Repository &repository) {
  const fs::path root = fs::canonical(repository.root());
  std::pair<fs::file_time_type, fs::path> newest = {fs::file_time_type::min(), {}};
  for (const fs::path &parent : {root, root / "build", root / "llvm", root.parent_path()}) {
    std::error_code error;
    for (const auto &entry : fs::directory_iterator(parent, error))
      if (const auto built = fs::last_write_time(entry.path() / ".ninja_deps", error);
          !error && !fs::exists(entry.path() / "CMakeLists.txt") &&
          fs::equivalent(cacheValue(entry.path(), "CMAKE_CACHEFILE_DIR"), entry.path(), error) &&
          fs::equivalent(configuredSourceOf(entry.path()),
                         fs::exists(root / "llvm/CMakeLists.txt") ? root / "llvm" : root, error))
        newest = std::max(newest, {built, entry.path()});
  }
  return newest.second;
}

} // namespace culprit
