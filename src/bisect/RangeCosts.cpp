#include "bisect/CommitSeries.h"

#include "locate/Tables.h"
#include "text/Json.h"

namespace culprit {
namespace {

bool isHeader(std::string_view path) {
  return isSourceFile(path) && !extension(path).starts_with(".c");
}

bool isInput(const FileChange &change, const RangeTrials &trials, const BuildGraph *graph,
             const std::set<std::string> &removed) {
  const std::string &path = change.path;
  if (trials.isTestInput(path) || (graph != nullptr && graph->reads(path)))
    return true;
  if (isDocumentation(path) || isPlainTest(path))
    return false;
  // The graph lists every C++ file that is compiled today, but not one that the range adds, removes
  // or renames, nor what TableGen includes or a test reads at run time.
  const bool compiled =
      isSourceFile(path) && extension(path) != ".td" && !contains(path, "/Headers/");
  return graph == nullptr || !compiled || !change.isEdit() || removed.contains(path);
}

std::set<std::string> pathsRemovedIn(const CommitRange &range) {
  std::set<std::string> removed;
  for (size_t position = 1; position <= range.size(); ++position)
    for (const FileChange &change : range.changes(position))
      if (change.after.id.empty())
        removed.insert(change.path);
  return removed;
}

} // namespace

std::vector<size_t> RangeCosts::commandsFor(const std::string &path, const BuildGraph *graph,
                                            bool prebuilt) {
  // Guesses for what no graph prices.
  constexpr double sourceSeconds = 5;
  constexpr double headerSeconds = 60;
  if (graph != nullptr && !isCMakeFile(path))
    return graph->affectedBy(path);
  if (prebuilt || !(isCMakeFile(path) || isSourceFile(path)))
    return {};
  const double compiling = isHeader(path) ? headerSeconds : sourceSeconds;
  seconds.push_back(isCMakeFile(path) ? 2 * overhead : compiling);
  return {seconds.size() - 1};
}

RangeCosts::RangeCosts(const RangeTrials &trials, const BuildGraph *graph, bool prebuilt) {
  if (graph != nullptr)
    seconds = graph->seconds();
  // Linking and configuring take longer in a larger build.
  overhead = 1 + static_cast<double>(seconds.size()) / 300;
  const std::set<std::string> removed = pathsRemovedIn(trials.range);
  std::map<std::string, std::vector<size_t>> affected;
  inert.assign(trials.range.size() + 1, true);
  inert[0] = false;
  commands.assign(inert.size(), {});
  sourceCommands = commands;
  for (size_t position = 1; position < inert.size(); ++position) {
    std::set<size_t> stale;
    for (const FileChange &change : trials.range.changes(position)) {
      if (!isInput(change, trials, graph, removed))
        continue;
      inert[position] = false;
      if (graph != nullptr && editsOnlyPatterns(trials.repository, change)) {
        std::ranges::copy(graph->affectedBy(change.path, /*onlyPatterns=*/true),
                          std::inserter(stale, stale.end()));
        continue;
      }
      const auto [known, isNew] = affected.try_emplace(isCMakeFile(change.path) ? "" : change.path);
      if (isNew)
        known->second = commandsFor(change.path, graph, prebuilt);
      stale.insert(known->second.begin(), known->second.end());
      if (graph != nullptr && change.isEdit() && extension(change.path) == ".cpp")
        sourceCommands[position].insert(sourceCommands[position].end(), known->second.begin(),
                                        known->second.end());
    }
    commands[position].assign(stale.begin(), stale.end());
  }
  markBuilt({inert.size() - 1});
}

std::string RangeCosts::serialise() const {
  return dumpJson({{"inert", inert},
                   {"commands", commands},
                   {"source_commands", sourceCommands},
                   {"seconds", seconds},
                   {"overhead", overhead}});
}

RangeCosts::RangeCosts(const std::string &text) {
  const Json json = Json::parse(text);
  json.at("inert").get_to(inert);
  json.at("commands").get_to(commands);
  sourceCommands = json.value("source_commands", decltype(commands)(commands.size()));
  json.at("seconds").get_to(seconds);
  json.at("overhead").get_to(overhead);
  markBuilt({inert.size() - 1});
}

void RangeCosts::sweepFrom(size_t built) {
  for (const bool upwards : {false, true}) {
    std::vector<bool> stale(seconds.size());
    double total = 0;
    for (size_t position = built; position < inert.size(); upwards ? ++position : --position) {
      const size_t crossed = upwards ? position : position + 1;
      for (const size_t command : position == built ? std::vector<size_t>() : commands[crossed]) {
        total += stale[command] ? 0 : seconds[command];
        stale[command] = true;
      }
      compileSeconds[position] = std::min(compileSeconds[position], total);
    }
  }
}

void RangeCosts::markBuilt(const State &state) {
  compileSeconds.resize(inert.size(), HUGE_VAL);
  if (state.reverted.empty())
    sweepFrom(state.position);
  if (!state.sourcesOnly)
    revertedBefore.insert(state.reverted.begin(), state.reverted.end());
}

double RangeCosts::cost(const State &state) {
  if (state.reverted.empty())
    return overhead + compileSeconds[state.position];
  // A file that was reverted before is in the compiler cache, unless another commit changes it too.
  constexpr double likelyCached = 0.3;
  std::map<size_t, double> shares;
  for (const size_t position : state.reverted)
    for (const size_t command : state.sourcesOnly && !sourceCommands[position].empty()
                                    ? sourceCommands[position]
                                    : commands[position])
      shares[command] =
          std::max(shares[command], revertedBefore.contains(position) ? likelyCached : 1);
  double total = overhead + compileSeconds[state.position];
  for (const auto &[command, share] : shares)
    total += share * seconds[command];
  return total;
}

} // namespace culprit
