#pragma once

#include "model/RunResult.h"
#include "sys/Files.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

// The form that the journal holds, and in which a remote probe answers.
nlohmann::ordered_json toJson(const RunResult &result);
RunResult runFromJson(const nlohmann::ordered_json &record);

/// Every run of a workspace, on disk as soon as it ends. A bisection that finds its runs here
/// repeats none of them, which is all that resuming takes.
class Journal {
public:
  /// Throws Error for a journal of a later format.
  explicit Journal(fs::path file);
  /// One that is kept nowhere.
  Journal() = default;

  const std::vector<RunResult> &runsOf(const std::string &key) { return runs[key]; }
  void addRun(const std::string &key, const RunResult &result);
  /// Anything else that a resumed run must see as the first one did.
  std::optional<std::string> note(const std::string &key) const;
  void addNote(const std::string &key, const std::string &text);
  /// Takes what this process has added for the work of an earlier one, as reopening would.
  void reopen();
  /// Moves the runs of one key to another, unless that has its own.
  void rename(const std::string &from, const std::string &to);
  /// Later runs and notes of this key replace the earlier ones.
  void forget(const std::string &key);

private:
  void write(const nlohmann::ordered_json &record);

  fs::path file;
  /// What must precede the next record: the header, or the end of a line that was cut short.
  std::string pending;
  std::map<std::string, std::vector<RunResult>> runs;
  std::map<std::string, std::string> notes;
};

} // namespace culprit
