#include "build/LentCache.h"

#include "build/UserBuild.h"

#include <set>

namespace culprit {
namespace {

constexpr auto cacheFile = "CMakeCache.txt";
constexpr auto usersCopy = "culprit-users-cache-v1";
constexpr auto configuredCopy = "culprit-configured-cache-v1";

/// The text of a cache without these entries and their comments, whatever their values.
std::string withoutEntries(std::string_view cache, const Strings &entries) {
  std::set<std::string> names;
  for (const std::string &entry : entries)
    // For a property that was left, CMake would make an entry with an empty value.
    for (const char *property : {"", "-ADVANCED", "-STRINGS", "-MODIFIED"})
      names.insert(nameOfEntry(entry) + property);
  std::string kept;
  std::string pending;
  for (const std::string_view line : splitLines(cache)) {
    (pending += line) += '\n';
    if (line.starts_with("//"))
      continue;
    if (!names.contains(std::string(line.substr(0, line.find(':')))))
      kept += pending;
    pending.clear();
  }
  return kept;
}

} // namespace

LentCache::LentCache(fs::path build, const Strings &entries) : build(std::move(build)) {
  const std::string cache = readFile(this->build / cacheFile).value_or("");
  writeFile(this->build / usersCopy, cache);
  writeFile(this->build / cacheFile, withoutEntries(cache, entries));
}

LentCache::~LentCache() {
  try {
    giveBack(build);
  } catch (const std::exception &) {
    return; // the next probe gives it back
  }
}

void LentCache::noteConfigured(const fs::path &build) {
  if (fs::exists(build / usersCopy))
    writeFile(build / configuredCopy, readFile(build / cacheFile).value_or(""));
}

void LentCache::giveBack(const fs::path &build) {
  const auto users = readFile(build / usersCopy);
  if (users && fs::exists(build / cacheFile)) {
    Strings changed;
    if (const auto configured = readFile(build / configuredCopy))
      std::ranges::copy_if(cacheOf(build), std::back_inserter(changed), [&](auto &entry) {
        return !contains(*configured, "\n" + entry.substr(2) + "\n");
      });
    std::string cache = changed.empty() ? *users : withoutEntries(*users, changed);
    for (const std::string &entry : changed)
      cache += entry.substr(2) + "\n";
    // It is then newer than build.ninja, so the user's next build configures again.
    writeFile(build / cacheFile, cache);
  }
  fs::remove(build / usersCopy);
  fs::remove(build / configuredCopy);
}

} // namespace culprit
