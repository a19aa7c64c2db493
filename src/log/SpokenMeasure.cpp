#include "log/SpokenMeasure.h"

#include "text/Regex.h"
#include "text/Text.h"

#include <array>

namespace culprit {
namespace {

/// Of two that start at one word, the earlier row wins, as in "VGPR spills".
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> wordsOfMeasures = {{
    {"spills", R"((?:\.?[asv]gprs?[ _]|register )?spill(?:s|ing|ed|_count)?)"},
    {"vgprs", R"((?:\.|num|totalnum)?vgprs?(?:_count)?|vector registers)"},
    {"sgprs", R"((?:\.|num|totalnum)?sgprs?(?:_count)?|scalar registers)"},
    {"agprs", R"((?:\.|num)?(?:agpr|accvgpr)s?(?:_count)?)"},
    {"scratch", R"(scratch(?:size)?|\.?private[ _]segment\w*)"},
    {"lds", R"(lds(?:bytesize)?|\.?group[ _]segment\w*|shared memory (?:use|usage|size))"},
    {"occupancy", R"(occupancy|waves per (?:simd|eu))"},
    {"code-size",
     R"((?:code|binary|text|object|executable|image|firmware)[ -]?(?:sizes?|bloat)|)"
     R"(codeleninbyte|(?:larger|bigger) (?:code|binar(?:y|ies)|executables?)|)"
     R"(size regression|(?:code|binary|binaries) (?:is|are|got) (?:\S+ )?(?:larger|bigger))"},
    {"time",
     R"((?:compil(?:e|er|ation)|build|link)[ -]?(?:times?|speed|slowdown)|)"
     R"((?:longer|slower|slow|seconds|minutes|hours|forever) to (?:compile|build|link)|)"
     R"(slow(?:er)? compil\w+|(?:compil\w+|clang|llc|opt|lld)(?:[ -][\d.]+)? )"
     R"((?:(?:is|got|became|now|takes|took) )+(?:\S+ ){0,3}(?:slow(?:er)?|long(?:er)?|minutes))"},
    {"memory", R"((?:memory|ram)[ -](?:use|usage|consumption|footprint|regression|blow-?up)|)"
               R"((?:peak|more|much|[gm]i?b(?: of)?) (?:memory|ram)|(?:max-?)?rss)"},
}};

/// A word in a path or an option is part of a name.
std::string asWholeWords(std::string_view pattern) {
  return std::string(R"((?i)(?:^|[\s(\[`*"';])(?:)").append(pattern) +
         R"()(?:$|[\s,:;!?)\]`*"']|\.(?:$|\s)))";
}

/// Each measure is the group with its row's number, counted from 1.
std::string anyMeasure() {
  Strings groups;
  for (const auto &[name, words] : wordsOfMeasures)
    groups.push_back("(" + std::string(words) + ")");
  return asWholeWords(join(groups, "|"));
}

} // namespace

std::string measureSpokenOf(std::string_view text) {
  static const Regex measure(anyMeasure());
  static const Regex change(asWholeWords(
      R"(regress\w+|increas\w+|decreas\w+|gr[eo]w(?:s|n|th)?|r[io]ses?|drop(?:s|ped)?|f[ae]lls?|)"
      R"(jump(?:s|ed)|doubl(?:es|ed)|halv(?:es|ed)|twice|worse|more|higher|lower(?:s|ed)?|larger|)"
      R"(bigger|longer|slow(?:er|down)?|bloat|blow-?up|explod\w+|excessive|went (?:up|down|from)|)"
      R"(used to|now|starts to|\d+ ?(?:->|=>|\xE2\x86\x92) ?\d+|from \d\S* (?:\w+ )?to \d\S*)"));
  static const Regex idiom(
      R"((?i)from scratch|regression[ -]tests?|scratch (?:dir|folder|file)\w*)");
  // The names of tests, a build's progress and the source that a warning quotes may say anything.
  static const Regex ofLog(R"( :: |^\s*\[[\d /%]+\] |^\s*\d+ \||\d: (?:warning|note): |^-- )");
  std::string_view named;
  bool changed = false;
  for (const std::string_view raw : splitLines(text)) {
    if (ofLog.matches(raw))
      continue;
    const std::string line = idiom.replaceAll(raw, "");
    const bool changesHere = change.matches(line);
    changed |= changesHere;
    const Match match = measure.search(line);
    for (size_t row = 0; match && row < wordsOfMeasures.size(); ++row) {
      if (!match[row + 1].empty() && changesHere)
        return std::string(wordsOfMeasures[row].first);
      if (!match[row + 1].empty() && named.empty())
        named = wordsOfMeasures[row].first;
    }
  }
  return std::string(changed ? named : "");
}

} // namespace culprit
