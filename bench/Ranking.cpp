// usage: ranking-bench CHECKOUT SINCE UNTIL SAMPLES [CLUES-FILE]
// SINCE and UNTIL are dates, as in 2018-01-01.
//
// Measures the ranking of suspects on a real history. A commit that changed both code and an
// existing test's CHECK lines would have broken the old test, so that failure is simulated: the old
// line is the expected text, and the new line stands in for the actual one. Every commit's edits to
// tests are hidden, and so is all history from the start of the range on.

#include "git/Patch.h"
#include "locate/Suspects.h"

#include <fmt/format.h>

#include <fstream>
#include <random>

using namespace culprit;

namespace {

constexpr size_t neighbours = 64;

/// The failure that the old text of a test would have had after `commit`.
std::optional<Subject> failureCausedBy(const Repository &repository, const GitCommit &commit) {
  static const Regex oldCheck(R"((?m)^-(.*\bCHECK[\w-]*:.*))");
  static const Regex newCheck(R"((?m)^\+.*\bCHECK[\w-]*:(.*))");
  const auto changes = repository.changes(commit.parents.at(0), commit.id);
  if (std::ranges::none_of(changes, [](const FileChange &change) {
        return isSourceFile(change.path) && !isInTestFolder(change.path);
      }))
    return std::nullopt;
  for (const FileChange &change : changes) {
    if (!isInTestFolder(change.path) || !change.isEdit() || !repository.has(change.before.id) ||
        !repository.has(change.after.id))
      continue;
    const std::string text = repository.blob(change.before.id);
    const std::string patch = unifiedDiff(text, repository.blob(change.after.id), 0);
    const Match expected = oldCheck.search(patch);
    if (!expected || !contains(text, "RUN:"))
      continue;
    const Failure failure = {.kind = FailureKind::FileCheck,
                             .file = change.path,
                             .expected = expected.str(1),
                             .actual =
                                 newCheck.search(patch, expected[0].data() - patch.data()).str(1)};
    return Subject{.test = LitTest::parse(change.path, text), .failure = failure, .pinned = true};
  }
  return std::nullopt;
}

/// The baseline: how many folder and name words a commit's code shares with the test's path.
double pathScore(const std::vector<FileChange> &changes, const std::string &test) {
  const Strings wanted = wordsOfName(test.substr(0, test.rfind('.')));
  double best = 0;
  for (const FileChange &change : changes) {
    if (isInTestFolder(change.path) || !isSourceFile(change.path))
      continue;
    const Strings own = wordsOfName(change.path.substr(0, change.path.rfind('.')));
    best = std::max(best, 0.5 + static_cast<double>(std::ranges::count_if(
                                    wanted, [&](auto &word) { return isIn(word, own); })));
  }
  return best;
}

struct Score {
  double first = 0;
  double firstFive = 0;

  /// Ties are shared out evenly.
  void add(const std::vector<double> &values, size_t guilty) {
    const auto above = static_cast<double>(
        std::ranges::count_if(values, [&](double value) { return value > values[guilty]; }));
    const auto equal = static_cast<double>(std::ranges::count(values, values[guilty]));
    first += std::clamp((1 - above) / equal, 0.0, 1.0);
    firstFive += std::clamp((5 - above) / equal, 0.0, 1.0);
  }
};

struct Calibration {
  static constexpr std::array<double, 6> edges = {0.01, 0.05, 0.2, 0.5, 0.8, 1};
  std::array<std::array<double, 3>, edges.size()> bins = {};

  void add(double probability, bool guilty) {
    auto &[count, said, right] =
        bins.at(std::ranges::lower_bound(edges, probability) - edges.begin());
    ++count;
    said += probability;
    right += guilty ? 1 : 0;
  }

  void print() const {
    fmt::print("probability up to   commits   mean said   guilty\n");
    for (size_t bin = 0; bin < edges.size(); ++bin)
      if (const auto &[count, said, right] = bins[bin]; count > 0)
        fmt::print("{:>16.0f}% {:>9} {:>10.1f}% {:>7.1f}%\n", 100 * edges[bin], count,
                   100 * said / count, 100 * right / count);
  }
};

int measure(const Strings &arguments) {
  const Repository repository = Repository::open(arguments[0]);
  const Rules rules = Rules::load();
  // git gives a bare date the present time of day, which would change the sample at every run.
  const std::string midnight = " 00:00:00 +0000";
  const Strings history = split(repository.git({"rev-list", "--first-parent", "--reverse",
                                                "--since=" + arguments[1] + midnight,
                                                "--until=" + arguments[2] + midnight, "HEAD"}),
                                "\n");
  std::mt19937 random(1); // the sample is meant to repeat
  std::vector<size_t> order;
  for (size_t index = neighbours; index + neighbours < history.size(); ++index)
    order.push_back(index);
  std::ranges::shuffle(order, random);

  std::ofstream dump(arguments.size() > 4 ? arguments[4] : "/dev/null");
  Score ranking;
  Score baseline;
  Calibration calibration;
  struct Sample {
    Subject subject;
    size_t guilty;
  };
  // By where each range starts. Taken in that order, the index changes little from one to the next.
  std::multimap<size_t, Sample> chosen;
  for (auto index = order.begin(); index != order.end() && chosen.size() < std::stoul(arguments[3]);
       ++index)
    if (auto subject = failureCausedBy(repository, repository.commit(history[*index]))) {
      const size_t guilty = random() % neighbours;
      chosen.emplace(*index - guilty - 1, Sample{std::move(*subject), guilty});
    }
  constexpr double patience = 3600;
  Mapper mapper(rules, Tree{repository}, {});
  double samples = 0;
  for (auto &[start, sample] : chosen) {
    auto &[subject, guilty] = sample;
    const CommitRange range(repository, history[start], history[start + neighbours]);
    subject.historyUpTo = range.good().id;
    const Tree tree = {repository, range.bad().id};
    mapper.moveTo(tree.commit);
    mapper.history().upTo(subject.historyUpTo, patience);
    const auto clues = gatherClues(subject, range, tree, rules, mapper);
    std::vector<double> probabilities;
    std::vector<double> byPath;
    for (const Suspect &suspect : weighSuspects(clues, range)) {
      calibration.add(suspect.probability, probabilities.size() == guilty);
      dump << samples << ' ' << (probabilities.size() == guilty);
      for (const double value : clues[probabilities.size()].values)
        dump << ' ' << value;
      dump << '\n';
      probabilities.push_back(suspect.probability);
      byPath.push_back(pathScore(range.changes(probabilities.size()), subject.test.path));
    }
    ranking.add(probabilities, guilty);
    baseline.add(byPath, guilty);
    ++samples;
  }
  fmt::print("{} simulated failures, each among {} commits\n", samples, neighbours);
  for (const auto &[name, score] :
       {std::pair("culprit", ranking), std::pair("paths only", baseline)})
    fmt::print("{:<12} top-1 {:.1f}%   top-5 {:.1f}%\n", name, 100 * score.first / samples,
               100 * score.firstFive / samples);
  calibration.print();
  return 0;
}

} // namespace

int main(int argc, char **argv) {
  try {
    if (argc >= 5)
      return measure({argv + 1, argv + argc});
    std::fputs("usage: ranking-bench CHECKOUT SINCE UNTIL SAMPLES [CLUES-FILE]\n", stderr);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
  }
  return 2;
}
