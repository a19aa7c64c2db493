#include "report/Document.h"

#include "text/Display.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace culprit {
namespace {

std::string oneLine(std::string_view text) { return printable(replaceAll(text, "\n", " ")); }

std::string escape(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  for (const char c : oneLine(text)) {
    if (c == '<' || c == '>' || c == '&')
      llvm::printHTMLEscaped({&c, 1}, stream);
    else if (c == '@')
      stream << "@&#8203;"; // a zero-width space, so that GitHub notifies nobody
    else
      stream << (isIn(c, std::string_view("\\`*_[]|~$")) ? "\\" : "") << c;
  }
  return escaped;
}

/// A run of backticks longer than any in the text.
std::string fenceFor(std::string_view text, size_t shortest) {
  std::string fence(shortest, '`');
  while (contains(text, fence))
    fence += '`';
  return fence;
}

std::string lineOf(const Document::Item &item) {
  if (item.literal.empty())
    return escape(item.prose);
  std::string literal = oneLine(item.literal);
  literal = fmt::format("{0}{1}{2}{1}{0}", fenceFor(literal, 1), contains(literal, "`") ? " " : "",
                        literal);
  if (isSafeLink(item.link))
    literal = fmt::format("[{}]({})", literal, item.link);
  return item.prose.empty() ? literal : literal + " " + escape(item.prose);
}

std::string markdownOf(const Document::Field &field) {
  std::string text = fmt::format("- **{}:**", field.label);
  for (const Document::Item &item : field.items)
    text += (field.items.size() == 1 ? " " : "\n  - ") + lineOf(item);
  // A reader elsewhere has no use for the patch's file, and needs all of its text.
  const std::string &patch = field.patch.first;
  if (const std::string &code = patch.empty() ? field.code : patch; !code.empty()) {
    const std::string fence = fenceFor(code, 3);
    std::string_view lines = code;
    consumeSuffix(lines, "\n");
    const std::string block =
        fmt::format("\n  {}{}\n  {}\n  {}", fence, patch.empty() ? field.language : "diff",
                    replaceAll(printable(lines), "\n", "\n  "), fence);
    text += patch.empty() || !field.code.empty()
                ? block
                : fmt::format("\n  <details><summary>The patch</summary>\n{}\n  </details>", block);
  }
  return text + "\n";
}

} // namespace

std::string toMarkdown(const Document &document, size_t mostBytes) {
  constexpr std::string_view apology =
      "\n*Part of this report is left out, because it is too long.*\n";
  std::string text;
  bool cut = false;
  const auto add = [&](const std::string &part) {
    const bool fits = text.size() + part.size() + apology.size() <= mostBytes;
    text += fits ? part : "";
    cut |= !fits;
    return fits;
  };
  for (const Document::Section &section : document.sections) {
    if (!add(fmt::format("{}### {}\n\n", text.empty() ? "" : "\n", escape(section.title))))
      break;
    for (const Document::Tier tier : {Document::Tier::Answer, Document::Tier::Evidence})
      for (const Document::Field &field : section.fieldsOf(tier))
        add(markdownOf(field));
    std::string details;
    for (const Document::Field &field : section.fieldsOf(Document::Tier::Detail))
      details += markdownOf(field);
    if (!details.empty())
      add(fmt::format("\n<details><summary>Details</summary>\n\n{}\n</details>\n", details));
  }
  return cut ? text.append(apology) : text;
}

} // namespace culprit
