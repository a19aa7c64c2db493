// usage: fit-mapping PAIRS-FILE...
//
// Fits the weights in src/locate/Mapper.cpp to the pairs that mapping-bench wrote, by conditional
// logistic regression. They are scaled so that a rule's component weighs 1.

#include "locate/Mapper.h"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>

using namespace culprit;

namespace {

using Numbers = std::vector<double>;

struct File {
  bool changed = false;
  bool hasReason = false;
  std::string path;
  Numbers strengths;

  double score(const Numbers &weights) const {
    return std::inner_product(weights.begin(), weights.end(), strengths.begin(), 0.0);
  }
};
using Pairs = std::vector<std::vector<File>>;

void readPairs(const char *path, Pairs &pairs) {
  std::ifstream in(path);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with('#') || pairs.empty()) {
      pairs.emplace_back();
      continue;
    }
    File &file = pairs.back().emplace_back(File{.strengths = Numbers(allSignals().size())});
    std::istringstream fields(line);
    fields >> file.changed >> file.hasReason >> file.path;
    for (double &strength : file.strengths)
      fields >> strength;
  }
}

/// Of the mean log-likelihood that the file picked is one that changed. Every other pair has
/// history, which repeats much of what the rest says, so its scores are multiplied by `damping`.
/// The last slope is the damping's.
Numbers slopesAt(const Numbers &weights, double damping, const Pairs &pairs) {
  Numbers slopes(weights.size() + 1);
  for (size_t pair = 0; pair < pairs.size(); ++pair) {
    const std::vector<File> &files = pairs[pair];
    const bool hasHistory = pair % 2 == 0;
    const double scale = hasHistory ? damping : 1;
    Numbers odds;
    double all = 0;
    double right = 0;
    for (const File &file : files) {
      all += odds.emplace_back(std::exp(scale * file.score(weights)));
      right += file.changed ? odds.back() : 0;
    }
    for (size_t at = 0; right > 0 && at < files.size(); ++at) {
      const double error = odds[at] * ((files[at].changed ? 1 / right : 0) - 1 / all) /
                           static_cast<double>(pairs.size());
      for (size_t signal = 0; signal < weights.size(); ++signal)
        slopes[signal] += error * scale * files[at].strengths[signal];
      slopes.back() += hasHistory ? error * std::log(odds[at]) / scale : 0;
    }
  }
  return slopes;
}

} // namespace

int main(int argc, char **argv) {
  constexpr int steps = 200;
  Pairs pairs;
  for (int index = 1; index < argc; ++index)
    readPairs(argv[index], pairs);
  if (pairs.empty()) {
    std::fputs("usage: fit-mapping PAIRS-FILE...\n", stderr);
    return 2;
  }
  Numbers weights(allSignals().size());
  Numbers momentum = weights;
  // Strengths differ in scale, so each step is divided by the usual size of its slope, as in Adam.
  Numbers squares = weights;
  double damping = 1;
  for (int step = 0; step < steps; ++step) {
    const Numbers slopes = slopesAt(weights, damping, pairs);
    damping = std::clamp(damping + 0.05 * slopes.back(), 0.1, 1.0);
    for (size_t signal = 0; signal < weights.size(); ++signal) {
      const double slope = slopes[signal] - 0.001 * weights[signal];
      momentum[signal] = 0.9 * momentum[signal] + 0.1 * slope;
      squares[signal] = 0.95 * squares[signal] + 0.05 * slope * slope;
      const double stride = 0.05 * (steps - step) / steps / std::sqrt(squares[signal] + 1e-12);
      weights[signal] = std::max(0.0, weights[signal] + stride * momentum[signal]);
    }
  }
  const double unit =
      weights[std::ranges::find(allSignals(), "components", &Signal::name) - allSignals().begin()];
  for (size_t signal = 0; signal < weights.size(); ++signal)
    fmt::print("{:<26}{:.2f}\n", allSignals()[signal].name, weights[signal] / unit);
  return 0;
}
