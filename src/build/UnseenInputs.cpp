#include "build/UnseenInputs.h"

#include "text/Regex.h"

#include <sys/stat.h>

namespace culprit {
namespace {

/// Lists the files that something asked for when the folder was last built.
constexpr auto askedFile = "CMakeFiles/culprit-asked-for";

} // namespace

UnseenInputs::Times UnseenInputs::Times::of(const fs::path &path) {
  constexpr std::int64_t second = 1'000'000'000;
  struct stat status = {};
  lstat(path.c_str(), &status);
  return {status.st_mtim.tv_sec * second + status.st_mtim.tv_nsec,
          status.st_ctim.tv_sec * second + status.st_ctim.tv_nsec};
}

void UnseenInputs::Times::include(const Times &other) {
  modified = std::max(modified, other.modified);
  placed = std::max(placed, other.placed);
}

UnseenInputs::UnseenInputs(fs::path built, fs::path source, fs::path other,
                           const Dependencies &dependencies)
    : build(std::move(built)), checkout(std::move(source)), wanted(std::move(other)),
      dependencies(dependencies) {
  readCheckout();
  if (dependencies.files.empty())
    return;
  for (const std::string &file : compilerFilesOf(build))
    compiler.include(Times::of(file));
  readFlags();
  for (const std::string &file : dependencies.files) {
    Times &times = inputTimes.emplace_back(hiddenTimesOf(file));
    for (const std::string &name : askedFor[file]) {
      times.include({isIn(name, gone) ? INT64_MAX : 0});
      for (const std::string &path : namesakes[name])
        times.include(timesOfNamed(path));
    }
    const Strings &alike = namesakes[std::string(baseName(file))];
    hasRivals.push_back(std::ssize(alike) > std::ranges::count(alike, file));
  }
}

void UnseenInputs::readFlags() {
  static const Regex path(R"re((-I|-isystem |-iquote ?|-L|-rpath,)?"?(/[^\s,"=:]+))re");
  const std::string manifest = readFile(build / "build.ninja").value_or("");
  // Most commands of a target have the same lines.
  std::unordered_map<std::string_view, Flags> parsed;
  std::string output;
  for (std::string_view line : splitLines(manifest)) {
    if (consumePrefix(line, "build "))
      output = line.substr(0, line.find_first_of(" :"));
    if (!line.starts_with("  INCLUDES =") && !line.starts_with("  FLAGS =") &&
        !line.starts_with("  LINK_"))
      continue;
    const auto [known, isNew] = parsed.try_emplace(line);
    for (const Match &match : isNew ? path.searchAll(line) : std::vector<Match>())
      if (!match[1].empty() ||
          (!isUnder(match[2], build.string()) && fs::is_regular_file(match[2])))
        (match[1].empty() ? known->second.files : known->second.folders)
            .push_back(normalPath(match[2]));
    append(flags[output].folders, known->second.folders);
    append(flags[output].files, known->second.files);
  }
}

void UnseenInputs::readCheckout() {
  static const Regex asks(R"re((?m)^([^\n\x00]+)\x00.*?[<"]([^<>"\\\n]+))re");
  const auto git = [&](Strings arguments) {
    arguments.insert(arguments.begin(), {"git", "-C", wanted});
    return run({.arguments = arguments}).output;
  };
  for (const std::string &entry : split(git({"ls-files", "-tz"}), std::string_view("\0", 1)))
    if (!entry.starts_with("S ") && !entry.ends_with(".ll"))
      namesakes[std::string(baseName(entry.substr(2)))].push_back(checkout / entry.substr(2));
  const std::string found =
      git({"grep", "-IzoE", R"((__has_include|\.incbin)[^<"]*[<"][^>"]+)", "--", "*.h", "*.c",
           "*.cc", "*.cpp", "*.inc", "*.def", "*.[sS]", ":!*/test/*"});
  std::set<std::string> asked;
  for (const Match &match : asks.searchAll(found))
    asked.insert(askedFor[checkout / match[1]].emplace_back(baseName(match[2])));
  const std::string before = wanted == checkout
                                 ? readFile(build / askedFile).value_or("")
                                 : run({.arguments = {"git", "-C", checkout, "ls-files"}}).output;
  for (const std::string_view path : splitLines(before))
    if (const std::string name(baseName(path)); asked.contains(name) &&
                                                !fs::exists(wanted / path) &&
                                                fs::exists(checkout / path) != (wanted == checkout))
      gone.push_back(name);
}

UnseenInputs::Times UnseenInputs::hiddenTimesOf(const fs::path &path) {
  if (const auto [known, isNew] = hiddenTimes.try_emplace(path); !isNew || path == path.root_path())
    return known->second;
  Times times = hiddenTimesOf(path.parent_path());
  const fs::file_status status = fs::symlink_status(path);
  if (fs::is_symlink(status))
    times.include(hiddenTimesOf((path.parent_path() / fs::read_symlink(path)).lexically_normal()));
  if (isUnder(path.string(), build.string()))
    return hiddenTimes[path] = times;
  if (isUnder(path.string(), checkout.string()))
    times.include({fs::is_symlink(status) ? Times::of(path).modified : 0});
  else if (!fs::is_directory(status))
    times.include(Times::of(path));
  return hiddenTimes[path] = times;
}

UnseenInputs::Times UnseenInputs::timesOfNamed(const std::string &path) {
  const auto [known, isNew] = namedTimes.try_emplace(path);
  if (isNew) {
    known->second = hiddenTimesOf(path);
    const bool differs =
        wanted != checkout && isUnder(path, checkout.string()) &&
        !haveSameContent(path, wanted / fs::path(path).lexically_relative(checkout));
    known->second.include({differs ? INT64_MAX : Times::of(path).modified});
  }
  return known->second;
}

bool UnseenInputs::mayBeHidden(const std::string &input, const Dependencies::Entry &entry,
                               const Flags &own, const Times &made) {
  const auto reads = [&](const auto &matches) {
    return std::ranges::any_of(entry.inputs,
                               [&](size_t at) { return matches(dependencies.files[at]); });
  };
  for (const std::string &rival : namesakes[std::string(baseName(input))]) {
    if (!timesOfNamed(rival).isAfter(made) || reads([&](auto &file) { return file == rival; }))
      continue;
    // An #include spells some end that both paths have, and finds the rival below a folder that is
    // searched, or beside the file that has the #include.
    for (std::string_view folder = dirName(rival);
         !folder.empty() && input.ends_with(rival.substr(folder.size())); folder = dirName(folder))
      if (isIn(folder, own.folders) || reads([&](auto &file) { return dirName(file) == folder; }))
        return true;
  }
  return false;
}

bool UnseenInputs::makeStale(const std::string &output) {
  const Times made = Times::of(build / output);
  const Flags &own = flags[output];
  if (std::ranges::any_of(own.files, [&](auto &file) { return timesOfNamed(file).isAfter(made); }))
    return true;
  const auto entry = dependencies.byOutput.find(output);
  return entry != dependencies.byOutput.end() &&
         (compiler.isAfter(made) || std::ranges::any_of(entry->second.inputs, [&](size_t input) {
            return inputTimes[input].isAfter(made) ||
                   (hasRivals[input] &&
                    mayBeHidden(dependencies.files[input], entry->second, own, made));
          }));
}

void UnseenInputs::removeStale() {
  for (const auto &[output, entry] : dependencies.byOutput)
    flags.try_emplace(output);
  for (const auto &[output, own] : flags)
    if (!output.starts_with('/') && !output.starts_with("..") &&
        fs::is_regular_file(build / output) && makeStale(output))
      fs::remove(build / output);
  Strings asked;
  for (const auto &[file, names] : askedFor)
    for (const std::string &name : names)
      append(asked, namesakes[name]);
  writeFile(build / askedFile, join(asked, "\n"));
}

} // namespace culprit
