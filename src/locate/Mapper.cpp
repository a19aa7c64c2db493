#include "locate/Mapper.h"

#include "locate/signals/Signals.h"

#include <array>
#include <cmath>

namespace culprit {
namespace {

struct Signal {
  void (*apply)(Mapping &);
  bool needsTree;
};

constexpr std::array<Signal, 9> signals = {{{mapErrorSite, false},
                                            {mapLinkSymbols, false},
                                            {mapComponents, false},
                                            {mapPasses, true},
                                            {mapTools, false},
                                            {mapNames, true},
                                            {mapTopics, true},
                                            {mapVocabulary, true},
                                            {mapHistory, true}}};

ImplementationFile summarise(const std::string &path, std::vector<Mapping::Reason> &reasons) {
  constexpr size_t mostReasons = 3;
  std::ranges::stable_sort(reasons, std::greater(), &Mapping::Reason::weight);
  ImplementationFile file = {path};
  Strings texts;
  for (const Mapping::Reason &reason : reasons) {
    file.score += reason.weight;
    if (texts.size() < mostReasons && reason.weight * 5 > reasons[0].weight)
      addOnce(texts, reason.text);
  }
  file.why = join(texts, "; ");
  return file;
}

} // namespace

void Mapping::add(const std::string &path, double weight, std::string why) {
  if (!path.empty() && weight > 0)
    reasons[path].push_back({weight, std::move(why)});
}

void Mapping::share(const Strings &paths, double weight, const std::string &why) {
  Strings kept = paths;
  std::erase_if(kept, [&](const std::string &path) { return isForOtherBackend(path); });
  for (const std::string &path : kept)
    add(path, weight / std::sqrt(kept.size()), why);
}

double Mapping::scoreOf(const std::string &path) const {
  double score = 0;
  if (const auto found = reasons.find(path); found != reasons.end())
    for (const Reason &reason : found->second)
      score += reason.weight;
  return score;
}

bool Mapping::isForOtherBackend(std::string_view path) const {
  if (backends.empty())
    return false;
  std::string_view folder = path;
  const Backend *owner = consumePrefix(folder, "llvm/lib/Target/")
                             ? rules.backendNamed(folder.substr(0, folder.find('/')))
                             : nullptr;
  std::string_view name = stem(path);
  consumePrefix(name, "Intrinsics");
  for (auto backend = rules.backends.begin(); owner == nullptr && backend != rules.backends.end();
       ++backend)
    if (name == backend->name || isIn(name, backend->words))
      owner = &*backend;
  return owner != nullptr && !isIn(owner, backends);
}

Mapper::Mapper(const Rules &rules, std::optional<Tree> tree, fs::path cache)
    : rules(rules), tree(std::move(tree)), cache(std::move(cache)) {}

const SourceIndex *Mapper::indexFor(const Subject &subject) {
  if (!tree)
    return nullptr;
  Strings paths = {subject.test.path};
  if (subject.failure) {
    paths.push_back(subject.failure->file);
    for (const Frame &frame : subject.failure->frames)
      paths.push_back(frame.function.substr(0, frame.function.find("::")));
    for (const std::string &symbol : subject.failure->symbols)
      paths.push_back(symbol.substr(0, symbol.find("::")));
    append(paths, split(subject.failure->target, "/"));
  }
  const Strings roots = sourceRootsFor(*tree, rules, paths);
  auto &index = indexes[roots];
  if (!index)
    index = std::make_unique<SourceIndex>(*tree, roots, cache);
  return index.get();
}

std::vector<ImplementationFile> Mapper::map(const Subject &subject, size_t limit) {
  if (subject.failure && subject.failure->kind == FailureKind::Infra)
    return {};
  Mapping mapping = {subject,           rules, tree ? &*tree : nullptr,
                     indexFor(subject), cache, subject.test.backends(rules)};
  for (const Signal &signal : signals)
    if (tree || !signal.needsTree)
      signal.apply(mapping);

  std::vector<ImplementationFile> files;
  files.reserve(mapping.reasons.size());
  for (auto &[path, reasons] : mapping.reasons)
    files.push_back(summarise(path, reasons));
  std::ranges::stable_sort(files, std::greater(), &ImplementationFile::score);
  files.resize(std::min(files.size(), limit));
  return files;
}

} // namespace culprit
