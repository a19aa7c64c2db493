#include "build/UserOutputs.h"

#include "text/Regex.h"

#include <fmt/format.h>

#include <sys/stat.h>

namespace culprit {
namespace {

constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t second = 1000 * millisecond;

UserOutputs::Input timesOf(const fs::path &path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0)
    return {};
  const std::int64_t modified = status.st_mtim.tv_sec * second + status.st_mtim.tv_nsec;
  const std::int64_t changed = status.st_ctim.tv_sec * second + status.st_ctim.tv_nsec;
  return {.modified = modified, .replaced = changed - modified > second ? changed : modified};
}

fs::path startIn(const fs::path &scratch) {
  fs::remove_all(scratch);
  writeFile(scratch / "started", "");
  return scratch / "started";
}

Strings filesInDepfile(const fs::path &path) {
  static const Regex word(R"((?:[^\s\\]|\\[^\n])+)");
  static const Regex escape(R"(\\(.))");
  const std::string text = readFile(path).value_or("");
  Strings files;
  for (const Match &match : word.searchAll(text))
    if (!match[0].ends_with(':'))
      files.push_back(escape.replaceAll(match[0], "\\1"));
  return files;
}

} // namespace

std::int64_t modificationTime(const fs::path &path) { return timesOf(path).modified; }

UserOutputs::UserOutputs(const UserBuild &user, const fs::path &scratch)
    : marker(startIn(scratch)), manifest(user.build), checkout(user.checkout) {
  for (const char *log : {".ninja_log", ".ninja_deps"})
    if (const auto text = readFile(user.build / log))
      writeFile(scratch / log, *text);
  readLog(scratch);
  readDependencies(scratch);
  dropChangedCommands(scratch);
}

void UserOutputs::readLog(const fs::path &scratch) {
  const std::string log = readFile(scratch / ".ninja_log").value_or("");
  for (const std::string_view line : splitLines(log)) {
    const Strings fields = split(line, "\t");
    const Edge *edge = fields.size() == 5 ? manifest.edgeFor(fields[3]) : nullptr;
    if (edge != nullptr && edge->outputs[0] == fields[3] && !fields[3].starts_with('/'))
      logged[fields[3]] = {toNumber(fields[2]),
                           (toNumber(fields[1]) - toNumber(fields[0])) * millisecond};
  }
}

void UserOutputs::readDependencies(const fs::path &scratch) {
  std::string text = "rule any\n  command = :\n  deps = gcc\n  depfile = d\n";
  for (const auto &[output, entry] : logged)
    text += fmt::format("build {}: any\n", escapeForNinja(output));
  writeFile(scratch / "build.ninja", text);

  dependencies.emplace(scratch, manifest.folder);
}

/// The log holds only a hash of each command, which differs between versions of Ninja. So Ninja is
/// asked which commands it would run again, in a folder of empty outputs that have no inputs.
void UserOutputs::dropChangedCommands(const fs::path &scratch) {
  std::string text = "rule any\n  command = $text\n  description = $name\n";
  for (const auto &[output, entry] : logged) {
    text += fmt::format("build {0}: any\n  name = {0}\n  text = {1}\n", escapeForNinja(output),
                        replaceAll(manifest.edgeFor(output)->command, "$", "$$"));
    writeFile(scratch / "empty" / output, "");
  }
  writeFile(scratch / "empty/commands.ninja", "builddir = ..\n" + text);
  const ProcessResult asked =
      run({.arguments = {ninjaOf(manifest.folder), "-n", "-f", "commands.ninja"},
           .directory = scratch / "empty",
           .environment = {{"NINJA_STATUS", "changed "}}});
  if (!asked.succeeded())
    logged.clear();
  for (std::string_view line : splitLines(asked.output))
    if (consumePrefix(line, "changed "))
      logged.erase(std::string(line));
  fs::remove_all(scratch / "empty");
}

const UserOutputs::Input &UserOutputs::inputNamed(const std::string &name) {
  const auto [known, isNew] = inputs.try_emplace(name);
  if (!isNew)
    return known->second;
  const fs::path path = manifest.folder / name;
  const Edge *edge = manifest.edgeFor(name);
  const bool isText = name.starts_with('/')
                          ? isUnder(name, checkout.string())
                          : edge == nullptr || edge->generates() || edge->isPhony();
  // The text is read first, so that an edit in between shows in the times.
  const auto text = isText && fs::is_regular_file(path) ? readFile(path) : std::nullopt;
  known->second = timesOf(path);
  known->second.name = name;
  known->second.digest = text ? digest({*text}) : "";
  return known->second;
}

void UserOutputs::addDeclared(const Edge &edge, Record &record) {
  for (const std::string &name : edge.inputs) {
    const Edge *maker = manifest.edgeFor(name);
    if (maker != nullptr && maker->isPhony() && !maker->inputs.empty())
      addDeclared(*maker, record);
    else
      record.inputs.push_back(&inputNamed(name));
  }
}

std::optional<UserOutputs::Record> UserOutputs::check(const std::string &output) {
  const auto found = logged.find(output);
  if (found == logged.end())
    return std::nullopt;
  const Logged &entry = found->second;
  Record record = {manifest.edgeFor(output)};
  const Edge &edge = *record.edge;
  const Input made = timesOf(manifest.folder / output);
  const Dependencies::Entry &read = dependencies->byOutput[output];
  const bool rewritten = read.time != 0 && edge.compiles()
                             ? made.modified != read.time
                             : made.modified > entry.time + entry.duration + second;
  if (made.modified == 0 || rewritten)
    return std::nullopt;

  for (const size_t number : read.inputs) {
    const Input *&input = inputsByNumber[number];
    input = input != nullptr ? input : &inputNamed(manifest.nameOf(dependencies->files[number]));
    record.inputs.push_back(input);
  }
  if (read.inputs.empty() && !edge.depfile.empty())
    for (const std::string &file : filesInDepfile(manifest.folder / edge.depfile))
      record.inputs.push_back(&inputNamed(manifest.nameOf(file)));
  // A compiler or a script that has not said what it read may have read anything.
  if (record.inputs.empty() && (edge.compiles() || edge.generates()))
    return std::nullopt;
  addDeclared(edge, record);

  // Ninja misses an edit that was made while the compiler ran, or that kept an older time.
  const std::int64_t started =
      edge.compiles() ? std::min(entry.time, made.modified - entry.duration) : entry.time;
  const bool wasCopied = made.replaced != made.modified;
  const auto isOlder = [&](const Input *input) {
    return input->modified != 0 && input->modified <= entry.time &&
           (!isUnder(input->name, checkout.string()) ||
            (wasCopied ? input->modified : input->replaced) <= started);
  };
  return std::ranges::all_of(record.inputs, isOlder) ? std::optional(std::move(record))
                                                     : std::nullopt;
}

double UserOutputs::secondsOf(const std::string &output) const {
  const auto found = logged.find(output);
  return found == logged.end() ? 0 : static_cast<double>(found->second.duration) / second;
}

const UserOutputs::Record *UserOutputs::recordOf(const std::string &output) {
  const auto [known, isNew] = records.try_emplace(output);
  if (isNew)
    known->second = check(output);
  return known->second ? &*known->second : nullptr;
}

} // namespace culprit
