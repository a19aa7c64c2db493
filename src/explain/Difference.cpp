#include "explain/Explain.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::string withoutNoise(const std::string &output, std::string_view check, const Rules &rules) {
  std::string kept;
  for (const std::string_view line : splitLines(output))
    if (std::ranges::none_of(rules.noise, [&](const Regex &noise) {
          const Match match = noise.search(line);
          return match && !contains(check, trim(match[0]));
        }))
      kept.append(line).append("\n");
  return kept;
}

/// The function that each line is in, in IR, MIR, assembly or an analysis' printout.
Strings functionsByLine(const std::string &output) {
  static const Regex starts(
      R"(^(?:define\b[^@]*(@[^(]+)\(|([A-Za-z_][\w.$]*):\s*(?:(?:;|#|//|@) @.*)?$|name: +(\S+)|)"
      R"(.*\bfor function:? '?([^\s':]+)))");
  static const Regex ends(R"(^(?:\}|\.\.\.|\.Lfunc_end\d+:)$)");
  Strings functions = {""};
  std::string current;
  bool inIr = false;
  for (const std::string_view line : splitLines(output)) {
    // In IR, a label is a block's.
    if (const Match match = starts.search(line); match && (!inIr || match[2].empty())) {
      current = match.firstGroup();
      inIr = !match[1].empty() || !match[3].empty();
    }
    functions.push_back(current);
    if (ends.matches(line)) {
      current.clear();
      inIr = false;
    }
  }
  return functions;
}

struct Shown {
  Hunk hunk;
  std::string function;
  Strings repeatedIn;
  size_t repeats = 0;
};

std::vector<Shown> distinctHunks(const std::string &before, const std::string &after) {
  static const Regex varying(R"(@[\w.$]+|\d+)");
  const Strings functions = functionsByLine(after);
  std::vector<Shown> shown;
  std::map<std::string, size_t> byShape;
  for (const Hunk &hunk : patchBetween(before, after, 2)) {
    std::string shape;
    for (const std::string &line : hunk.lines)
      shape += line[0] == ' ' ? "" : varying.replaceAll(line, "") + "\n";
    const auto context =
        std::ranges::find_if(hunk.lines, [](auto &line) { return line[0] != ' '; }) -
        hunk.lines.begin();
    const std::string &function =
        functions[std::min<size_t>(hunk.newStart + context, functions.size() - 1)];
    const auto [first, isNew] = byShape.try_emplace(shape, shown.size());
    if (isNew) {
      shown.push_back({hunk, function});
    } else {
      ++shown[first->second].repeats;
      addOnce(shown[first->second].repeatedIn,
              function == shown[first->second].function ? "" : function);
    }
  }
  return shown;
}

} // namespace

std::string readableDifference(const std::string &before, const std::string &after,
                               std::string_view check, const Rules &rules) {
  constexpr size_t mostLines = 40;
  std::vector<Shown> hunks =
      distinctHunks(withoutNoise(before, check, rules), withoutNoise(after, check, rules));
  if (hunks.empty())
    hunks = distinctHunks(before, after);
  const Strings words = split(check, " \t,;:");
  std::ranges::stable_sort(hunks, std::greater(), [&](const Shown &one) {
    std::ptrdiff_t most = 0;
    for (const std::string &line : one.hunk.lines)
      if (line[0] != ' ')
        most = std::max(
            most, std::ranges::count_if(words, [&](auto &word) { return contains(line, word); }));
    return most;
  });
  Strings lines;
  for (const auto &[hunk, function, repeatedIn, repeats] : hunks) {
    std::string &header = lines.emplace_back(hunk.header.substr(0, hunk.header.find("@@", 2) + 2));
    header += function.empty() ? "" : " in " + function;
    if (repeats > 0)
      header += fmt::format(" (the same in {}{})", countOf(repeats, "more place"),
                            repeatedIn.empty() ? "" : ": " + shorten(join(repeatedIn, ", "), 80));
    append(lines, hunk.lines);
  }
  if (const size_t all = lines.size(); all > mostLines) {
    lines.resize(mostLines);
    lines.push_back(fmt::format("({} more lines)", all - mostLines));
  }
  return lines.empty() ? "" : join(lines, "\n") + "\n";
}

} // namespace culprit
