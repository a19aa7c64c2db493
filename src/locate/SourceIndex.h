#pragma once

#include "locate/Terms.h"
#include "locate/Tree.h"

#include <unordered_map>

namespace culprit {

/// Which source files of a tree use which names. It is cached folder by folder, by content, so a
/// new revision costs only the folders that changed.
class SourceIndex {
public:
  struct Use {
    /// An index into `files()`.
    size_t file;
    /// 1 for one use, and one more each time the number of uses doubles.
    int level;
  };

  /// Indexes the sources below `roots`. An empty or unwritable `cache` only makes it slower.
  /// Files that `older` has indexed are not read again.
  SourceIndex(const Tree &tree, const Strings &roots, const fs::path &cache,
              const SourceIndex *older = nullptr);
  ~SourceIndex();

  const Strings &files() const { return paths; }
  bool has(const std::string &path) const { return std::ranges::binary_search(paths, path); }
  const std::vector<Use> &find(Role role, std::string_view name) const;
  Strings filesWith(Role role, std::string_view name) const;
  /// How telling it is to share this name: 1 for one file's, falling to 0 for a common one.
  double rarity(std::string_view name) const;
  /// The files whose own name has this word, by its first letters.
  const std::vector<size_t> &filesNamedWith(std::string_view word) const;

private:
  struct Shard;
  const Shard *shardFor(const std::string &folder) const;

  Strings paths;
  std::vector<Shard> shards;
  mutable std::unordered_map<Term, std::vector<Use>> found;
  mutable std::unordered_map<std::string, std::vector<size_t>> byNameWord;
};

/// The folders to index for a failure that involves `paths`: their projects' sources and LLVM's.
Strings sourceRootsFor(const Tree &tree, const Rules &rules, const Strings &paths);

} // namespace culprit
