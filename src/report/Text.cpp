#include "report/Document.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

class TextWriter {
public:
  explicit TextWriter(bool colour) : colour(colour) {}

  std::string write(const Document &document) {
    for (const Document::Section &section : document.sections) {
      if (section.isSummarised && !document.detailed)
        continue;
      text += (text.empty() ? "" : "\n") + paint(section.title, bold) + "\n";
      using enum Document::Tier;
      for (const Document::Tier tier : {Answer, Evidence, Detail}) {
        const auto fields = section.fieldsOf(tier);
        if (fields.empty() || (tier == Detail && !document.detailed))
          continue;
        text += tier == Answer ? "" : "\n";
        for (const Document::Field &field : fields)
          writeField(field);
      }
    }
    return std::move(text);
  }

private:
  static constexpr const char *bold = "1";
  static constexpr const char *red = "31";
  static constexpr const char *green = "32";
  static constexpr const char *cyan = "36";
  static constexpr const char *boldYellow = "1;33";

  std::string paint(std::string_view plain, const char *style) const {
    const std::string safe = printable(replaceAll(plain, "\n", " "));
    return colour && style != nullptr && !safe.empty()
               ? fmt::format("\x1b[{}m{}\x1b[0m", style, safe)
               : safe;
  }

  std::string lineOf(const Document::Item &item, bool important) const {
    return paint(item.literal, important ? boldYellow : cyan) +
           (item.literal.empty() || item.prose.empty() ? "" : "  ") + paint(item.prose, nullptr) +
           paint(item.link.empty() || item.link == item.literal ? "" : "  " + item.link, nullptr);
  }

  void writeField(const Document::Field &field) {
    text += fmt::format("  {}:", field.label);
    const bool inOneLine = field.items.size() == 1;
    text += inOneLine ? " " : "\n";
    for (const Document::Item &item : field.items)
      text += (inOneLine ? "" : "    ") + lineOf(item, field.important) + "\n";
    for (const std::string_view line : splitLines(field.code))
      text += "    " + paint(line, field.language == "diff" ? styleOfDiff(line) : nullptr) + "\n";
    if (const std::string &file = field.patch.second; !file.empty())
      text += "    " + paint(shellJoin({"git", "apply", file}), bold) + "\n";
  }

  static const char *styleOfDiff(std::string_view line) {
    if (line.starts_with("--- a/") || line.starts_with("+++ b/") || line.starts_with("@@"))
      return cyan;
    const char *change = line.starts_with('+') ? green : red;
    return line.starts_with('+') || line.starts_with('-') ? change : nullptr;
  }

  bool colour;
  std::string text;
};

} // namespace

std::string toText(const Document &document, bool colour) {
  return TextWriter(colour).write(document);
}

} // namespace culprit
