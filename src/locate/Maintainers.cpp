#include "locate/Mapper.h"

#include <fmt/format.h>

namespace culprit {
namespace {

struct Area {
  std::string title;
  Strings people;
};

/// Reads both Markdown and reStructuredText: under each heading, a name stands on the line above
/// its addresses.
std::vector<Area> areasOf(std::string_view text) {
  static const Regex underline(R"(^(?:={3,}|-{3,}|~{3,}|\^{3,})$)");
  static const Regex remark(R"(^\| *| *\(.*\)| *\\$)");
  static const Regex addresses(R"(\((?:email|GitHub)\))");
  const auto lines = splitLines(text);
  std::vector<Area> areas;
  for (size_t index = 0; index + 1 < lines.size(); ++index) {
    std::string_view line = trim(lines[index]);
    if (line.starts_with('#') || underline.matches(lines[index + 1])) {
      line = trim(line.substr(std::min(line.find_first_not_of('#'), line.size())));
      if (line.starts_with("Inactive") || line.starts_with("Emeritus"))
        break;
      areas.push_back({std::string(line)});
    } else if (!areas.empty() && addresses.matches(lines[index + 1]) && !contains(line, "@") &&
               !addresses.matches(line)) {
      addOnce(areas.back().people, remark.replaceAll(line, ""));
    }
  }
  return areas;
}

/// How much of a path one of the area's topics accounts for.
size_t fitOf(const Area &area, std::string_view path) {
  static const Regex filler(
      R"(\b(?:backend|and|the|support|target|format|library|pass(?:es)?)\b|\(.*)");
  const std::string words = " " + join(wordsOfName(path.substr(path.find('/') + 1)), " ") + " ";
  size_t best = 0;
  for (const std::string &topic : split(replaceAll(area.title, " and ", ","), ",/")) {
    const Strings wanted = wordsOfName(filler.replaceAll(topic, ""));
    const std::string phrase = " " + join(wanted, " ") + " ";
    // A back end's folder says more than a word in a file's name.
    if (!wanted.empty() && contains(words, phrase))
      best = std::max(best, phrase.size() + (contains(words, " target" + phrase) ? 100 : 0));
  }
  return best;
}

} // namespace

Strings maintainersOf(const std::vector<ImplementationFile> &files, const Tree &tree) {
  constexpr size_t filesThatCount = 2;
  Strings maintainers;
  for (size_t index = 0; index < std::min(files.size(), filesThatCount); ++index) {
    const std::string &path = files[index].path;
    std::string text;
    for (const std::string_view folder : {std::string_view(path).substr(0, path.find('/')), {}})
      for (const char *name : {"Maintainers.md", "Maintainers.rst", "Maintainers.txt"})
        if (text.empty())
          text = tree.read(joinPath(folder, name)).value_or("");
    std::vector<Area> areas = areasOf(text);
    std::erase_if(areas, [](const Area &area) { return area.people.empty(); });
    // The first area is the lead maintainer's, who answers for whatever has no other.
    const auto best =
        std::ranges::max_element(areas, {}, [&](auto &area) { return fitOf(area, path); });
    if (best != areas.end() && (index == 0 || fitOf(*best, path) > 0))
      for (const std::string &person : best->people)
        addOnce(maintainers, fmt::format("{} ({})", person, best->title));
  }
  return maintainers;
}

} // namespace culprit
