// LLVM names a test's folder after the library or pass, and its file after the feature.

#include "locate/signals/Signals.h"

#include <fmt/format.h>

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
  // There the first folder is only a category, such as Transforms or Dialect.
  const bool hasCategory = project == "llvm" || (project == "mlir" && topics.size() > 1);
  double weight = 0;
  for (size_t depth = 0; depth < topics.size(); ++depth)
    if ((project == "mlir" || rules.backendNamed(topics[depth]) == nullptr) &&
        topics[depth] != "tools" &&
        std::ranges::any_of(parts, [&](auto &part) { return isAbout(topics[depth], part); }))
      weight += depth == 0 && hasCategory ? 0.4 : 2.5;
  return weight;
}

std::string_view projectOfTest(const Mapping &mapping) {
  const Project *owner =
      mapping.tree->isLlvmProject() ? mapping.rules.projectOf(mapping.subject.test.path) : nullptr;
  return owner != nullptr ? owner->name : std::string_view();
}

} // namespace

void mapFolders(Mapping &mapping) {
  const Strings topics = topicsOf(mapping.subject.test.path);
  const std::string_view project = projectOfTest(mapping);
  std::string_view folder;
  double weight = 0;
  std::vector<std::pair<const std::string *, double>> matching;
  double best = 0;
  for (const std::string &path : mapping.index->files()) {
    if (!isUnder(path, project))
      continue;
    if (dirName(path) != folder) {
      folder = dirName(path);
      weight = weightOfFolder(folder, topics, project, mapping.rules);
    }
    if (weight > 0 && !mapping.isForOtherBackend(path)) {
      matching.emplace_back(&path, weight);
      best = std::max(best, weight);
    }
  }
  const bool few = std::ranges::count_if(
                       matching, [&](auto &file) { return file.second == best; }) <= smallFolder;
  for (const auto &[path, own] : matching)
    mapping.add(*path, path->ends_with(".h") ? own * 0.6 : own,
                few && own == best && best > 1 ? "its folder has the name of the test's folder"
                                               : "");
}

void mapFolderName(Mapping &mapping) {
  const Strings topics = topicsOf(mapping.subject.test.path);
  const std::string_view project = projectOfTest(mapping);
  for (size_t depth = 1; depth < topics.size(); ++depth) {
    if (mapping.rules.backendNamed(topics[depth]) != nullptr)
      continue;
    // A file with its own folder's name only sets the library up.
    for (const std::string &path : mapping.index->files())
      if (isUnder(path, project) && stem(path) == topics[depth] &&
          stem(path) != baseName(dirName(path)))
        mapping.add(path, path.ends_with(".h") ? 2 : 4, "the test's folder is named after it");
  }
}

void mapFileName(Mapping &mapping) {
  const auto &failure = mapping.subject.failure;
  const std::string_view name = failure && !failure->unitTest.empty()
                                    ? std::string_view(failure->unitTest)
                                    : stem(mapping.subject.test.path);
  const std::string_view project = projectOfTest(mapping);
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
    // One common word of a long name is chance.
    const bool telling =
        coverage > 0.6 &&
        (words.size() > 1 || (mapping.isNear(path) && wordsOfName(name).size() <= 3));
    mapping.add(path,
                4.5 * std::min(matched, 1.5) * coverage * (path.ends_with(".h") ? 0.6 : 1) *
                    (mapping.isNear(path) ? 1 : 0.6),
                telling ? fmt::format("its name shares '{}' with the test's", join(words, " "))
                        : "");
  }
}

} // namespace culprit
