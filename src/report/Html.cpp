#include "report/Document.h"

#include "text/Display.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/SHA256.h>

namespace culprit {
namespace {

constexpr std::string_view style =
#include "page.css.inc"
    ;
constexpr std::string_view script =
#include "page.js.inc"
    ;

std::string htmlOf(const Document::Item &item) {
  return htmlOfLiteral(item) + (item.literal.empty() ? "" : " ") + escapeHtml(item.prose);
}

std::string downloadOf(const std::string &text, const std::string &file, std::string_view label) {
  return fmt::format(R"(<a download="{}" href="data:text/plain;base64,{}">{}</a>)",
                     escapeHtml(baseName(file)), llvm::encodeBase64(text), label);
}

std::string htmlOfShortcuts(const Document::Section &section) {
  Strings links;
  for (const Document::Item &item : section.shortcuts)
    addOnce(links, item.link.empty() && item.file.empty() ? "" : htmlOfLiteral(item));
  if (const auto &[text, file] = section.patch; !text.empty())
    links.push_back(downloadOf(text, file, "<code>patch</code>"));
  return links.empty() ? "" : "<nav>" + join(links, " · ") + "</nav>";
}

std::string htmlOfCode(std::string_view code, bool isDiff) {
  std::string html = "<pre>";
  for (const std::string_view line : splitLines(code)) {
    const char *tag = line.starts_with('+') ? "ins" : "del";
    html += isDiff && (line.starts_with('+') || line.starts_with('-'))
                ? fmt::format("<{0}>{1}</{0}>\n", tag, escapeHtml(line))
                : escapeHtml(line) + "\n";
  }
  return html + "</pre>";
}

std::string htmlOfPatch(const std::string &text, const std::string &file) {
  return fmt::format(R"(<div><code>{}</code> or {}</div>)"
                     R"(<details class="patch"><summary>Show the patch</summary>{}</details>)",
                     escapeHtml(shellJoin({"git", "apply", file})),
                     downloadOf(text, file, "save it"), htmlOfCode(text, /*isDiff=*/true));
}

std::string htmlOfFields(const std::vector<Document::Field> &fields) {
  std::string html;
  for (const Document::Field &field : fields) {
    html += fmt::format("<dt>{}</dt><dd{}>", escapeHtml(field.label),
                        field.important ? " class=\"important\"" : "");
    // Unlike a number's plot, the picture has each probe's text too.
    const std::string picture = field.picture ? drawProbes(*field.picture) : "";
    for (const Document::Item &item :
         picture.empty() || field.picture->measure ? field.items : std::vector<Document::Item>())
      html += "<div>" + htmlOf(item) + "</div>";
    html += picture;
    if (!field.code.empty())
      html += field.sideBySide ? drawSideBySide(field.code)
                               : htmlOfCode(field.code, field.language == "diff");
    if (const auto &[text, file] = field.patch; !text.empty())
      html += htmlOfPatch(text, file);
    html += "</dd>\n";
  }
  return html.empty() ? "" : "<dl>\n" + html + "</dl>\n";
}

std::string htmlOfFields(const Document::Section &section) {
  const std::string details = htmlOfFields(section.fieldsOf(Document::Tier::Detail));
  return htmlOfFields(section.fieldsOf(Document::Tier::Answer)) +
         htmlOfFields(section.fieldsOf(Document::Tier::Evidence)) +
         (details.empty() ? "" : "<details><summary>Details</summary>" + details + "</details>\n");
}

std::string htmlOf(const Document::Section &section) {
  const bool needsAction = section.state.empty() || section.state == "new";
  const std::string state = escapeHtml(section.state);
  return fmt::format(
      "<details class=\"problem {}\"{}><summary>{}<h2>{}</h2>{}{}</summary>\n{}</details>\n", state,
      needsAction ? " open" : "", state.empty() ? "" : "<b class=\"badge\">" + state + "</b> ",
      escapeHtml(section.title),
      section.gist.empty() ? "" : "<span>" + escapeHtml(section.gist) + "</span>",
      htmlOfShortcuts(section), htmlOfFields(section));
}

/// The buttons filter through CSS alone. The script reveals the search box.
std::string filterFor(const Document &document) {
  Strings states;
  for (const Document::Section &section : document.sections)
    addOnce(states, escapeHtml(section.state));
  std::string html;
  if (states.size() > 1) {
    states.insert(states.begin(), "all");
    for (const std::string &state : states)
      html += fmt::format(R"(<input type="radio" name="state" id="{0}"{1}><label for="{0}">{0})"
                          "</label>\n",
                          state, state == "all" ? " checked" : "");
  }
  if (document.sections.size() > 2 || !document.grid.empty())
    html += R"(<input type="search" id="search" placeholder="Filter by test, file, bot or commit" )"
            R"(aria-label="Filter" hidden>)";
  return html;
}

} // namespace

std::string escapeHtml(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(printable(text), stream);
  return escaped;
}

std::string linked(const std::string &html, const std::string &url) {
  return isSafeLink(url) ? fmt::format(R"(<a href="{}">{}</a>)", escapeHtml(url), html) : html;
}

std::string htmlOfLiteral(const Document::Item &item) {
  const std::string code =
      item.literal.empty() ? "" : "<code>" + escapeHtml(item.literal) + "</code>";
  if (code.empty() || isSafeLink(item.link) || item.file.empty())
    return code.empty() ? "" : linked(code, item.link);
  std::string url = "file://";
  for (const char c : item.file)
    url += llvm::isAlnum(c) || contains("/._-", std::string_view(&c, 1))
               ? std::string(1, c)
               : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return fmt::format(R"(<a href="{}">{}</a>)", url, code);
}

std::string toHtml(const Document &document) {
  const Document::Section &head = document.sections.at(0);
  std::string problems;
  for (size_t index = 1; index < document.sections.size(); ++index)
    problems += htmlOf(document.sections[index]);
  // Should escaping ever fail, the browser still runs no script but this one, and loads nothing.
  const std::string policy =
      fmt::format("default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{}'",
                  llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(script))));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{0}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{1}</title>
<style>{2}</style>
</head>
<body>
<h1>{1}</h1>
{3}{4}
<main>
{5}</main>
{6}<script>{7}</script>
</body>
</html>
)",
                     policy, escapeHtml(head.title), style, htmlOfFields(head), filterFor(document),
                     problems, drawGrid(document.grid), script);
}

} // namespace culprit
