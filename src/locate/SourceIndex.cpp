#include "locate/SourceIndex.h"

#include "culprit/support/Error.h"
#include "sys/Parallel.h"
#include "sys/Progress.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/MemoryBuffer.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <span>

namespace culprit {
namespace {

/// A term's high 44 bits, then 16 bits of file and 4 of level. A shard is a sorted array of these
/// in this host's byte order, followed by its own length.
using Posting = std::uint64_t;
constexpr int levelBits = 4;
constexpr int fileBits = 16;
constexpr Posting termMask = ~Posting{0} << (fileBits + levelBits);
/// Part of every shard's name. Raise it when the terms or the layout change.
constexpr const char *formatVersion = "4";

/// Files share a shard if their first four folders agree, as in llvm/lib/Target/AMDGPU.
std::string_view shardFolderOf(std::string_view path) {
  const std::string_view folder = dirName(path);
  size_t end = 0;
  for (int depth = 0; depth < 4 && end != std::string_view::npos; ++depth)
    end = folder.find('/', end + 1);
  return folder.substr(0, end);
}

constexpr size_t fileOf(Posting posting) { return (posting & ~termMask) >> levelBits; }

/// The first posting that is not below `term`. Terms are hashes, so its value says nearly where it
/// is, and the search touches few pages.
std::span<const Posting>::iterator firstFrom(std::span<const Posting> postings, Term term) {
  const size_t guess = (term >> 32) * postings.size() >> 32;
  for (size_t reach = 16;; reach *= 4) {
    const size_t first = guess - std::min(guess, reach);
    const size_t last = std::min(guess + reach, postings.size());
    if ((first == 0 || postings[first] < term) &&
        (last == postings.size() || postings[last] >= term))
      return std::lower_bound(postings.begin() + static_cast<std::ptrdiff_t>(first),
                              postings.begin() + static_cast<std::ptrdiff_t>(last), term);
  }
}

/// Leaves out the files whose blob is "".
std::vector<Posting> postingsOf(const Repository &repository, const Strings &blobs) {
  std::vector<Posting> postings;
  llvm::DenseMap<Posting, unsigned> counts;
  for (size_t file = 0; file < blobs.size(); ++file) {
    // Some copies of LLVM lack their largest files.
    if (blobs[file].empty() || !repository.has(blobs[file]))
      continue;
    counts.clear();
    // DenseMap hashes the low bits, which the mask would clear.
    for (const Term term : termsOfSource(repository.blob(blobs[file])))
      ++counts[term >> (fileBits + levelBits)];
    for (const auto &[term, count] : counts)
      postings.push_back(term << (fileBits + levelBits) | file << levelBits |
                         std::min<Posting>(std::bit_width(count), 15));
  }
  std::ranges::sort(postings);
  return postings;
}

std::string nameKey(std::string_view word) {
  constexpr size_t stemLength = 6;
  if (word.size() > 3)
    consumeSuffix(word, "s");
  return std::string(word.substr(0, stemLength));
}

/// A test of PerfHintAnalysis.cpp is named perfhint.ll.
Strings withJoinedPairs(Strings words) {
  const size_t count = words.size();
  for (size_t index = 1; index < count; ++index)
    if (words[index - 1].size() < 5)
      words.push_back(words[index - 1] + words[index]);
  return words;
}

} // namespace

struct SourceIndex::Shard {
  std::string folder;
  std::vector<size_t> files;
  Strings blobs;
  fs::path file;
  std::shared_ptr<llvm::MemoryBuffer> bytes;

  std::span<const Posting> postings() const {
    return {reinterpret_cast<const Posting *>(bytes->getBufferStart()),
            bytes->getBufferSize() / sizeof(Posting) - 1};
  }

  bool load() {
    auto mapped = llvm::MemoryBuffer::getFile(file.string(), /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false);
    if (!mapped || (*mapped)->getBufferSize() < sizeof(Posting))
      return false;
    bytes = std::move(*mapped);
    Posting length = 0;
    std::memcpy(&length, bytes->getBufferEnd() - sizeof(Posting), sizeof(Posting));
    return (length + 1) * sizeof(Posting) == bytes->getBufferSize();
  }

  /// Takes the files that `older` has too from there, and reads only the others.
  void build(const Repository &repository, const Shard *older) {
    Strings unread = blobs;
    std::vector<Posting> built;
    if (older != nullptr) {
      std::vector<size_t> moved;
      // Files keep their order, so their postings stay sorted.
      auto from = unread.begin();
      for (const std::string &blob : older->blobs) {
        const auto same = std::find(from, unread.end(), blob);
        moved.push_back(same - unread.begin());
        if (same != unread.end())
          (from = same)->clear();
      }
      for (const Posting posting : older->postings())
        if (const size_t now = moved.at(fileOf(posting)); now < blobs.size())
          built.push_back(posting + ((now - fileOf(posting)) << levelBits));
    }
    const std::vector<Posting> fresh = postingsOf(repository, unread);
    const auto middle = built.insert(built.end(), fresh.begin(), fresh.end());
    std::inplace_merge(built.begin(), middle, built.end());
    built.push_back(built.size());
    const std::string_view text(reinterpret_cast<const char *>(built.data()),
                                built.size() * sizeof(Posting));
    try {
      if (!file.empty())
        writeFile(file, text);
    } catch (const Error &) {
      file.clear(); // the cache only saves time
    }
    if (!load())
      bytes = llvm::MemoryBuffer::getMemBufferCopy(text);
  }
};

SourceIndex::SourceIndex(const Tree &tree, const Strings &roots, const fs::path &cache,
                         const SourceIndex *older) {
  std::map<std::string, std::string> blobs;
  for (const std::string &root : roots) {
    const auto entry = tree.repository.entry(tree.commit, root);
    if (!entry || !entry->isDirectory())
      continue;
    for (TreeEntry &file : tree.repository.listRecursively(entry->id))
      if (isSourceFile(file.name) && !isInTestFolder(file.name))
        blobs[joinPath(root, file.name)] = std::move(file.id);
  }
  std::map<std::string, size_t, std::less<>> shardOfFolder;
  for (const auto &[path, blob] : blobs) {
    auto [known, isNew] = shardOfFolder.emplace(shardFolderOf(path), shards.size());
    if (isNew || shards[known->second].files.size() == size_t{1} << fileBits) {
      known->second = shards.size();
      shards.push_back({known->first});
    }
    shards[known->second].files.push_back(paths.size());
    shards[known->second].blobs.push_back(blob);
    paths.push_back(path);
  }

  std::vector<std::pair<Shard *, const Shard *>> missing;
  Strings needed;
  for (Shard &shard : shards) {
    if (!cache.empty())
      shard.file = cache / (std::string("v") + formatVersion + "-" + digest(shard.blobs));
    const Shard *before = older != nullptr ? older->shardFor(shard.folder) : nullptr;
    if (before != nullptr && before->blobs == shard.blobs) {
      shard.bytes = before->bytes;
    } else if (!shard.load()) {
      missing.emplace_back(&shard, before);
      append(needed, shard.blobs);
    }
  }
  if (missing.empty())
    return;
  showStatus("indexing " + std::to_string(needed.size()) + " source files");
  tree.repository.prefetch(needed);
  constexpr unsigned mostThreads = 8;
  forEachInParallel(
      missing.size(), std::min(std::thread::hardware_concurrency(), mostThreads),
      [&](size_t index) { missing[index].first->build(tree.repository, missing[index].second); });
  clearStatus();
}

SourceIndex::~SourceIndex() = default;

const SourceIndex::Shard *SourceIndex::shardFor(const std::string &folder) const {
  const auto shard = std::ranges::find(shards, folder, &Shard::folder);
  return shard == shards.end() ? nullptr : &*shard;
}

const std::vector<SourceIndex::Use> &SourceIndex::find(Role role, std::string_view name) const {
  const Term term = termOf(role, name) & termMask;
  const auto [known, isNew] = found.try_emplace(term);
  for (size_t index = 0; isNew && index < shards.size(); ++index) {
    const auto postings = shards[index].postings();
    for (auto posting = firstFrom(postings, term);
         posting != postings.end() && (*posting & termMask) == term; ++posting)
      if (const size_t file = fileOf(*posting); file < shards[index].files.size())
        known->second.push_back(
            {shards[index].files[file], static_cast<int>(*posting & ((1 << levelBits) - 1))});
  }
  return known->second;
}

Strings SourceIndex::filesWith(Role role, std::string_view name) const {
  Strings names;
  for (const Use &use : find(role, name))
    names.push_back(paths[use.file]);
  return names;
}

double SourceIndex::rarity(std::string_view name) const {
  const double common = std::max(8.0, static_cast<double>(paths.size()) / 30);
  const auto files = static_cast<double>(find(Role::Mention, name).size());
  return files == 0 ? 1 : std::max(0.0, 1 - std::log(files) / std::log(common));
}

const std::vector<size_t> &SourceIndex::filesNamedWith(std::string_view word) const {
  if (byNameWord.empty())
    for (size_t file = 0; file < paths.size(); ++file)
      for (const std::string &own : withJoinedPairs(wordsOfName(stem(paths[file]))))
        if (auto &files = byNameWord[nameKey(own)]; files.empty() || files.back() != file)
          files.push_back(file);
  return byNameWord[nameKey(word)];
}

Strings sourceRootsFor(const Tree &tree, const Rules &rules, const Strings &paths) {
  if (!tree.isLlvmProject())
    return {""};
  Strings roots;
  for (const Project &project : rules.projects) {
    const bool involved = std::ranges::any_of(
        paths, [&](const std::string &path) { return isUnder(path, project.name); });
    if (involved || project.builtBy == "always")
      for (const std::string &source : project.sources)
        addOnce(roots, joinPath(project.name, source));
  }
  return roots;
}

} // namespace culprit
