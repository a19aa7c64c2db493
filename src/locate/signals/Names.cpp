// LLVM names a test's folder after the library or pass, and its file after the feature.

#include "locate/signals/Signals.h"

#include <fmt/core.h>

#include <cmath>

namespace culprit {
namespace {

/// The test's folders below its suite's root.
Strings topicsOf(std::string_view test) {
  Strings folders = split(dirName(test), "/");
  const auto root = std::ranges::find_if(folders, [](const std::string &name) {
    return name.ends_with("test") || name.ends_with("tests");
  });
  folders.erase(folders.begin(), root == folders.end() ? folders.begin() : root + 1);
  return folders;
}

/// "SemaCXX", "CodeGenHIP" and "Parser" test "Sema", "CodeGen" and "Parse".
bool isAbout(std::string_view topic, std::string_view folder) {
  return topic == folder || (folder.size() > 2 && topic.starts_with(folder) && folder != "lib" &&
                             !contains(topic, "-"));
}

double weightOfFolder(std::string_view folder, const Strings &topics, std::string_view project,
                      const Rules &rules) {
  const Strings parts = split(folder, "/");
  double weight = 0;
  for (size_t depth = 0; depth < topics.size(); ++depth)
    if (rules.backendNamed(topics[depth]) == nullptr && topics[depth] != "tools" &&
        std::ranges::any_of(parts, [&](auto &part) { return isAbout(topics[depth], part); }))
      // In llvm/test the first folder is only a category, such as Transforms.
      weight += depth == 0 && project == "llvm" ? 0.4 : 2.5;
  return weight;
}

void mapFolders(Mapping &mapping, const Strings &topics, std::string_view project) {
  std::string_view folder;
  double weight = 0;
  for (const std::string &path : mapping.index->files()) {
    if (!isUnder(path, project))
      continue;
    if (dirName(path) != folder) {
      folder = dirName(path);
      weight = weightOfFolder(folder, topics, project, mapping.rules);
    }
    if (weight > 0 && !mapping.isForOtherBackend(path))
      mapping.add(path, path.ends_with(".h") ? weight * 0.6 : weight,
                  "its folder matches the test's");
    // A file with its own folder's name only sets the library up.
    if (isIn(stem(path), topics) && mapping.rules.backendNamed(stem(path)) == nullptr &&
        (topics.size() > 1 || project != "llvm") && stem(path) != topics[0] &&
        stem(path) != baseName(folder))
      mapping.add(path, path.ends_with(".h") ? 2 : 4, "the test's folder is named after it");
  }
}

void mapFileName(Mapping &mapping, std::string_view name, std::string_view project) {
  const auto total = static_cast<double>(mapping.index->files().size());
  const auto rarityOf = [&](const std::string &word) {
    const auto files = static_cast<double>(mapping.index->filesNamedWith(word).size());
    return std::log((total + 1) / (files + 0.5)) / std::log(total + 1);
  };
  std::map<size_t, Strings> shared;
  for (const std::string &word : wordsOfName(name))
    if (word.size() > 1 && word != "llvm" && !isDigit(word[0]))
      for (const size_t file : mapping.index->filesNamedWith(word))
        addOnce(shared[file], word);
  for (const auto &[file, words] : shared) {
    const std::string &path = mapping.index->files()[file];
    if (!isUnder(path, project) || mapping.isForOtherBackend(path))
      continue;
    double matched = 0;
    for (const std::string &word : words)
      matched += rarityOf(word);
    std::string_view own = stem(path);
    for (const Backend *backend : mapping.backends)
      consumePrefix(own, backend->name);
    double whole = 0;
    for (const std::string &word : wordsOfName(own))
      whole += rarityOf(word);
    const double coverage = std::min(1.0, matched / std::max(whole, 0.1));
    mapping.add(path, 4.5 * std::min(matched, 1.5) * coverage * (path.ends_with(".h") ? 0.6 : 1),
                fmt::format("its name shares '{}' with the test's", join(words, " ")));
  }
}

} // namespace

void mapNames(Mapping &mapping) {
  const std::string_view test = mapping.subject.test.path;
  if (test.empty())
    return;
  const Project *owner = mapping.tree->isLlvmProject() ? mapping.rules.projectOf(test) : nullptr;
  const std::string_view project = owner != nullptr ? owner->name : std::string_view();
  mapFolders(mapping, topicsOf(test), project);
  const auto &failure = mapping.subject.failure;
  mapFileName(mapping,
              failure && !failure->unitTest.empty() ? failure->unitTest : std::string(stem(test)),
              project);
}

} // namespace culprit
