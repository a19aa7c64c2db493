#include "locate/Diagnostics.h"

namespace culprit {
namespace {

/// What stands in quotes is filled in from the user's program.
std::set<std::string> wordsOfMessage(std::string_view message) {
  static const Regex filledIn(R"(\B'[^']*'|%[a-z]*\d*|\{\{.*?\}\})");
  const Strings words = topicWordsOf(filledIn.replaceAll(message, " "));
  return {words.begin(), words.end()};
}

} // namespace

void Diagnostics::read(const Tree &tree, const SourceIndex &index) {
  static const Regex record(R"(def (\w+)\s*:\s*\w+<\s*((?:"(?:[^"\\]|\\.)*"\s*)+))");
  for (const std::string &path : index.files()) {
    if (!path.ends_with("Kinds.td") || !baseName(path).starts_with("Diagnostic"))
      continue;
    const auto entry = tree.repository.entry(tree.commit, path);
    Table &table = tables[path];
    if (!entry || entry->id == table.blob || !tree.repository.has(entry->id))
      continue;
    table = {entry->id};
    const std::string text = tree.repository.blob(entry->id);
    for (const Match &match : record.searchAll(text)) {
      const auto words = wordsOfMessage(match[2]);
      for (const std::string &word : words)
        table.entriesWithWord[word].push_back(table.entries.size());
      table.entries.emplace_back(match[1], words.size());
    }
  }
}

std::string Diagnostics::nameOf(std::string_view message) const {
  const auto words = wordsOfMessage(message);
  // A message has most of its words from its diagnostic. Among equals the shortest fits best.
  double best = std::max(1.0, 0.7 * static_cast<double>(words.size()));
  std::string name;
  for (const auto &[path, table] : tables) {
    std::vector<int> shared(table.entries.size());
    for (const std::string &word : words)
      if (const auto found = table.entriesWithWord.find(word); found != table.entriesWithWord.end())
        for (const size_t entry : found->second)
          ++shared[entry];
    for (size_t entry = 0; entry < shared.size(); ++entry) {
      const auto &[own, length] = table.entries[entry];
      if (const double fit = shared[entry] - 0.01 * static_cast<double>(length); fit > best) {
        best = fit;
        name = own;
      }
    }
  }
  return name;
}

} // namespace culprit
