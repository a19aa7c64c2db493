#include "experiment/RangeCosts.h"

#include "text/Json.h"

#include <cmath>

namespace culprit {
namespace {

bool isHeader(std::string_view path) {
  return isSourceFile(path) && !extension(path).starts_with(".c");
}

bool isInput(const FileChange &change, const Inquiry &inquiry, const BuildGraph *graph,
             const std::set<std::string> &removed) {
  const std::string &path = change.path;
  if (inquiry.isTestInput(path) || (graph != nullptr && graph->reads(path)))
    return true;
  if (isDocumentation(path) || isPlainTest(path))
    return false;
  // The graph lists every C++ file that is compiled today, but not one that the range adds, removes
  // or renames, nor what TableGen includes or a test reads at run time.
  const bool compiled =
      isSourceFile(path) && extension(path) != ".td" && !contains(path, "/Headers/");
  return graph == nullptr || !compiled || !change.isEdit() || removed.contains(path);
}

} // namespace

RangeCosts::RangeCosts(const Inquiry &inquiry, const BuildGraph *graph) {
  derive(inquiry, graph);
  markBuilt({inquiry.range.size()});
}

RangeCosts::RangeCosts(Inquiry &inquiry) {
  const Trial badEnd = inquiry.trialAt(inquiry.range.size());
  parse(inquiry.prober.remember(
      {"costs", inquiry.prober.keyOf(badEnd), inquiry.range.good().id, inquiry.range.bad().id},
      [&] {
        // A build that failed has not said what it reads.
        const Judge *judge = inquiry.check.runsTest() ? inquiry.prober.build(badEnd) : nullptr;
        std::optional<BuildGraph> graph;
        if (judge != nullptr && !judge->builtTargets().empty())
          graph.emplace(judge->site, judge->builtTargets());
        derive(inquiry, graph ? &*graph : nullptr);
        return serialise();
      }));
  markBuilt({inquiry.range.size()});
}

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

void RangeCosts::derive(const Inquiry &inquiry, const BuildGraph *graph) {
  const bool prebuilt = !inquiry.prober.recipe().options.prebuilt.empty();
  if (graph != nullptr)
    seconds = graph->seconds();
  // Linking and configuring take longer in a larger build.
  overhead = 1 + static_cast<double>(seconds.size()) / 300;
  std::set<std::string> removed;
  for (size_t position = 1; position <= inquiry.range.size(); ++position)
    for (const FileChange &change : inquiry.range.changes(position))
      if (change.after.id.empty())
        removed.insert(change.path);
  std::map<std::string, std::vector<size_t>> affected;
  inert.assign(inquiry.range.size() + 1, true);
  inert[0] = false;
  commands.assign(inert.size(), {});
  for (size_t position = 1; position < inert.size(); ++position) {
    std::set<size_t> stale;
    for (const FileChange &change : inquiry.range.changes(position)) {
      if (!isInput(change, inquiry, graph, removed))
        continue;
      inert[position] = false;
      const auto [known, isNew] = affected.try_emplace(isCMakeFile(change.path) ? "" : change.path);
      if (isNew)
        known->second = commandsFor(change.path, graph, prebuilt);
      stale.insert(known->second.begin(), known->second.end());
    }
    commands[position].assign(stale.begin(), stale.end());
  }
}

std::string RangeCosts::serialise() const {
  return dumpJson(
      {{"inert", inert}, {"commands", commands}, {"seconds", seconds}, {"overhead", overhead}});
}

void RangeCosts::parse(const std::string &text) {
  const Json json = Json::parse(text);
  json.at("inert").get_to(inert);
  json.at("commands").get_to(commands);
  json.at("seconds").get_to(seconds);
  json.at("overhead").get_to(overhead);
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

void RangeCosts::markBuilt(const SourceState &state) {
  compileSeconds.resize(inert.size(), HUGE_VAL);
  if (state.reverted.empty())
    sweepFrom(state.position);
  revertedBefore.insert(state.reverted.begin(), state.reverted.end());
}

double RangeCosts::cost(const SourceState &state) {
  if (state.reverted.empty())
    return overhead + compileSeconds[state.position];
  // A file that was reverted before is in the compiler cache, unless another commit changes it too.
  constexpr double likelyCached = 0.3;
  std::map<size_t, double> shares;
  for (const size_t position : state.reverted)
    for (const size_t command : commands[position])
      shares[command] =
          std::max(shares[command], revertedBefore.contains(position) ? likelyCached : 1);
  double total = overhead;
  for (const auto &[command, share] : shares)
    total += share * seconds[command];
  return total;
}

} // namespace culprit
