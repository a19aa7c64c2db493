// LLVM's tests are a gigabyte of text, so they are narrowed down in three steps: by their paths,
// by their RUN lines, and by mapping the few that remain.

#include "locate/MapArguments.h"

#include "locate/signals/Signals.h"
#include "sys/Progress.h"

#include <cmath>
#include <unordered_set>

namespace culprit {
namespace {

struct Candidate {
  TreeEntry test;
  double promise = 0;
};

void keepMostPromising(std::vector<Candidate> &candidates, size_t most) {
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::promise);
  candidates.resize(std::min(candidates.size(), most));
}

/// Guesses cheaply how likely it is that a test leads to the source.
class PromiseJudge {
public:
  PromiseJudge(const std::string &source, const Tree &tree, const Rules &rules, Mapper &mapper)
      : source(source), subject{.test = {source}},
        mapping{subject, rules, &tree, mapper.indexFor(subject)}, folders(split(source, "/")) {
    for (const std::string &word : topicWordsOf(stem(source)))
      nameStems.insert(stemOf(word));
    for (const Component &component : rules.components)
      if (std::ranges::any_of(component.files, [&](const std::string &pattern) {
            return isUnder(pattern, source) || componentMayMean(pattern, source);
          }))
        components.push_back(&component);
    for (const std::string &folder : folders)
      backend = backend != nullptr ? backend : rules.backendNamed(folder);
    for (const std::string &path : mapping.index->files())
      if (const auto file =
              isSource(path) ? tree.repository.entry(tree.commit, path) : std::nullopt;
          file && tree.repository.has(file->id))
        for (const Term term : termsOfSource(tree.repository.blob(file->id)))
          terms.insert(term);
    ChangeLog &log = mapper.history();
    for (const ChangeLog::Commit *commit : log.upTo(tree.commit))
      if (std::ranges::any_of(commit->sources, [&](auto id) { return isSource(log.paths()[id]); }))
        for (const ChangeLog::PathId test : commit->tests)
          changedWith[log.paths()[test]] += commit->tie();
  }

  double byPath(const std::string &test) {
    const auto [folder, isNew] = byFolder.try_emplace(std::string(dirName(test)));
    if (isNew)
      folder->second = promiseOfFolder(folder->first);
    double promise = folder->second + byComponents(test);
    if (const auto found = changedWith.find(test); found != changedWith.end())
      promise += 3 + 3 * std::log1p(found->second);
    for (const std::string &word : topicWordsOf(stem(test)))
      promise += (nameStems.contains(stemOf(word)) ? 1.5 : 0) + shareOf(Role::Topic, word) +
                 3 * shareOf(Role::Nickname, word);
    // As llvm.amdgcn.s.setreg.ll is named after its intrinsic.
    if (stem(test).starts_with("llvm."))
      promise += 4 * shareOf(Role::Mention, stem(test));
    return promise;
  }

  double byCommands(const LitTest &test) {
    double promise = byComponents(textForComponents({test}));
    for (const RunCommand &command : test.commands)
      for (const std::string &pass : passesOf(command)) {
        const auto [known, isNew] = isOurPass.try_emplace(pass);
        if (isNew)
          known->second = shareOf(Role::DebugType, pass) > 0 ||
                          std::ranges::any_of(filesOfPass(mapping, pass),
                                              [&](auto &path) { return isSource(path); });
        promise = std::max(promise, known->second ? 7.0 : 0);
      }
    const TestNames names = TestNames::of(test);
    double best = 0;
    for (const auto &[place, role] :
         {std::pair(Place::Option, Role::Option), std::pair(Place::Input, Role::Mention),
          std::pair(Place::Opcode, Role::Mention), std::pair(Place::Check, Role::Printed),
          std::pair(Place::Phrase, Role::Phrase)})
      for (const auto &[name, weight] : names.at(place))
        if (const double value = weight * shareOf(role, name); value > best && isDistinctive(name))
          best = value;
    return promise + 4 * best;
  }

private:
  static std::string stemOf(const std::string &word) { return word.substr(0, 5); }
  bool isSource(const std::string &path) const { return isUnder(path, source); }

  /// 0 where the source lacks the name, and else the more, the fewer other files have it.
  double shareOf(Role role, std::string_view name) const {
    if (!terms.contains(termOf(role, name)))
      return 0;
    return 1 / std::sqrt(std::max<size_t>(mapping.index->find(role, name).size(), 1));
  }

  double byComponents(const std::string &text) const {
    double promise = 0;
    for (const Component *component : components)
      if (component->when.matches(text))
        promise = std::max(promise, component->weight / 2);
    return promise;
  }

  double promiseOfFolder(const std::string &folder) const {
    double promise = 0;
    for (const std::string &part : split(folder, "/")) {
      const Backend *named = mapping.rules.backendNamed(part);
      if (named != nullptr && backend == nullptr)
        continue;
      if (named != nullptr)
        promise += named == backend ? 4 : -8;
      else if (contains(stem(source), part))
        promise += 3;
      else if (std::ranges::any_of(folders, [&](auto &own) { return part.starts_with(own); }))
        promise += 1.5;
    }
    return promise;
  }

  const std::string &source;
  Subject subject;
  Mapping mapping;
  Strings folders;
  const Backend *backend = nullptr;
  std::set<std::string> nameStems;
  std::unordered_set<Term> terms;
  std::vector<const Component *> components;
  std::unordered_map<std::string, double> changedWith;
  std::unordered_map<std::string, double> byFolder;
  std::unordered_map<std::string, bool> isOurPass;
};

std::vector<Candidate> likelyTests(const std::string &source, const Tree &tree, const Rules &rules,
                                   Mapper &mapper) {
  constexpr size_t mostRead = 5000;
  constexpr size_t bytesRead = 6000;
  const std::string project = tree.isLlvmProject() ? source.substr(0, source.find('/')) : "";
  PromiseJudge judge(source, tree, rules, mapper);
  std::vector<Candidate> candidates;
  for (const char *folder : {"test", "tests"})
    for (TreeEntry &test : testsBelow(tree, joinPath(project, folder))) {
      const double promise = judge.byPath(test.name);
      candidates.push_back({std::move(test), promise});
    }
  keepMostPromising(candidates, mostRead);
  Strings blobs;
  for (const Candidate &candidate : candidates)
    blobs.push_back(candidate.test.id);
  tree.repository.prefetch(blobs);
  std::erase_if(candidates, [&](const auto &one) { return !tree.repository.has(one.test.id); });
  for (auto &[test, promise] : candidates)
    promise += judge.byCommands(
        LitTest::parse(test.name, tree.repository.blob(test.id).substr(0, bytesRead)));
  return candidates;
}

std::vector<CoveringTest> mappedTests(std::vector<Candidate> candidates, const std::string &source,
                                      const Tree &tree, Mapper &mapper, size_t limit) {
  constexpr size_t filesThatCount = 10;
  keepMostPromising(candidates, 4 * limit);
  std::vector<CoveringTest> tests;
  for (const auto &[test, promise] : candidates) {
    const Subject subject = {LitTest::parse(test.name, tree.repository.blob(test.id))};
    if (subject.test.runLines.empty())
      continue;
    const auto files = mapper.map(subject, filesThatCount);
    const auto found =
        std::ranges::find_if(files, [&](const auto &file) { return isUnder(file.path, source); });
    if (found == files.end())
      continue;
    // A test that is mostly about another file covers this one less.
    tests.push_back({test.name,
                     found->path == source ? found->why
                                           : std::string(baseName(found->path)) + ": " + found->why,
                     found->score * found->score / files[0].score});
  }
  clearStatus();
  std::ranges::stable_sort(tests, std::greater(), &CoveringTest::score);
  tests.resize(std::min(tests.size(), limit));
  return tests;
}

} // namespace

std::vector<TreeEntry> testsBelow(const Tree &tree, const std::string &folder) {
  const auto entry = tree.repository.entry(tree.commit, folder);
  if (!entry || !entry->isDirectory())
    return {};
  std::vector<TreeEntry> tests = tree.repository.listRecursively(entry->id);
  for (TreeEntry &test : tests)
    test.name = joinPath(folder, test.name);
  std::erase_if(tests, [](const TreeEntry &test) {
    return !isPlainTest(test.name) || contains(test.name, "/Inputs/") ||
           baseName(test.name).starts_with("lit.");
  });
  std::ranges::sort(tests, {}, &TreeEntry::name);
  return tests;
}

std::vector<CoveringTest> testsCovering(const std::string &source, const Tree &tree,
                                        const Rules &rules, Mapper &mapper, size_t limit) {
  showStatus("looking for the tests of " + source);
  return mappedTests(likelyTests(source, tree, rules, mapper), source, tree, mapper, limit);
}

RankedTests rankTestsFor(const std::string &source, const Tree &tree, const Rules &rules,
                         Mapper &mapper) {
  constexpr size_t mostMapped = 10;
  // What a test gets for running a pass that the source implements.
  constexpr double promising = 7;
  showStatus("looking for the tests of " + source);
  std::vector<Candidate> candidates = likelyTests(source, tree, rules, mapper);
  keepMostPromising(candidates, candidates.size());
  RankedTests ranked;
  for (const CoveringTest &test : mappedTests(candidates, source, tree, mapper, mostMapped))
    ranked.likely.push_back(test.path);
  const Strings mapped = ranked.likely;
  for (const auto &[test, promise] : candidates)
    if (!isIn(test.name, mapped))
      (promise >= promising ? ranked.likely : ranked.others).push_back(test.name);
  return ranked;
}

} // namespace culprit
