#include "report/Document.h"

#include "text/Display.h"

#include <array>
#include <fmt/format.h>

namespace culprit {
namespace {

/// Outcomes differ in shape as well as in colour.
const char *symbolOf(Outcome outcome) {
  constexpr std::array symbols = {"✓", "✗", "?", "–"};
  return symbols.at(static_cast<size_t>(outcome));
}

std::string trackOf(const ProbeRecord &probe, const Verdict &verdict) {
  const double step = 100 / static_cast<double>(verdict.rangeSize + 1);
  const auto left = [&](size_t position) { return step * static_cast<double>(position); };
  std::string svg = R"(<svg aria-hidden="true"><line x1="0" x2="100%" y1="50%" y2="50%"/>)";
  if (!verdict.positions.empty())
    svg += fmt::format(R"(<rect x="{:.2f}%" width="{:.2f}%" height="100%"/>)",
                       left(verdict.positions.front()),
                       left(verdict.positions.back() + 1) - left(verdict.positions.front()));
  for (const size_t position : probe.positions)
    svg += fmt::format(R"(<g class="{0}{1}"><circle cx="{2:.2f}%" cy="50%" r="8"/>)"
                       R"(<text x="{2:.2f}%" y="50%">{3}</text></g>)",
                       nameOf(probe.outcome), probe.reverted.empty() ? "" : " revert",
                       left(position) + step / 2, symbolOf(probe.outcome));
  return svg + "</svg>";
}

/// The build that stands for several: a red one before trouble, and that before a green one.
int severityOf(const BuildSummary &build) {
  constexpr std::array severities = {0, 2, 1};
  return severities.at(static_cast<size_t>(build.colour));
}

/// A time without a build keeps a faint copy of the colour before it.
std::string cellOf(const BuildSummary *build, const BuildSummary *before) {
  constexpr std::array symbols = {"·", "✗", "!"};
  if (build == nullptr)
    return before == nullptr ? "<td></td>"
                             : fmt::format(R"(<td class="{} since"></td>)", nameOf(before->colour));
  return fmt::format(R"(<td class="{0}" title="{0}, {1} {2}">{3}</td>)", nameOf(build->colour),
                     formatTime(build->finishedAt), escapeHtml(shortId(build->revision)),
                     linked(symbols.at(static_cast<size_t>(build->colour)), build->url));
}

} // namespace

std::string drawProbes(const Verdict &verdict) {
  if (verdict.rangeSize == 0)
    return "";
  std::string html = R"(<div class="probes">)";
  for (const ProbeRecord &probe : verdict.probes) {
    const Document::Item item = itemOf(probe);
    html += fmt::format("{}<div>{} {}</div>\n", trackOf(probe, verdict), htmlOfLiteral(item),
                        escapeHtml(item.prose));
  }
  return html + fmt::format(R"(<div class="axis"><span>good end</span><span>{}</span>)"
                            "<span>bad end</span></div><small>A ring is the bad end with that "
                            "commit reverted.</small></div>",
                            countOf(verdict.rangeSize, "commit"));
}

std::string drawSideBySide(std::string_view diff) {
  std::string html = R"(<table class="sides"><tr><th>Before</th><th>After</th></tr>)";
  std::array<Strings, 2> changed;
  const auto endChange = [&] {
    const auto cell = [&](size_t side, size_t row, const char *tag) {
      return row < changed.at(side).size()
                 ? fmt::format("<td><{0}>{1}</{0}></td>", tag, changed.at(side)[row])
                 : "<td></td>";
    };
    for (size_t row = 0; row < std::max(changed[0].size(), changed[1].size()); ++row)
      html += fmt::format("<tr>{}{}</tr>\n", cell(0, row, "del"), cell(1, row, "ins"));
    changed = {};
  };
  for (const std::string_view line : splitLines(diff)) {
    if (line.starts_with('-') || line.starts_with('+')) {
      changed.at(line[0] == '+' ? 1 : 0).push_back(escapeHtml(line.substr(1)));
      continue;
    }
    endChange();
    html += line.starts_with(' ')
                ? fmt::format("<tr><td>{0}</td><td>{0}</td></tr>\n", escapeHtml(line.substr(1)))
                : fmt::format("<tr><th colspan=\"2\">{}</th></tr>\n", escapeHtml(line));
  }
  endChange();
  return html + "</table>";
}

std::string drawGrid(const std::vector<BuilderRow> &builders) {
  constexpr std::int64_t columns = 42;
  constexpr std::int64_t week = std::int64_t{7} * 86'400;
  std::int64_t first = INT64_MAX;
  std::int64_t last = 0;
  for (const BuilderRow &row : builders) {
    for (const BuildSummary &build : row.builds) {
      first = std::min(first, build.finishedAt);
      last = std::max(last, build.finishedAt);
    }
  }
  if (first > last)
    return "";
  first = std::max(first, last - week);
  std::string html = fmt::format(
      R"(<section class="grid"><h2>Builders</h2><table><thead><tr><td></td><td colspan="{0}">{1})"
      R"(</td><td colspan="{0}" class="end">{2}</td></tr></thead><tbody>)",
      columns / 2, formatTime(first), formatTime(last));
  for (const BuilderRow &row : builders) {
    std::array<const BuildSummary *, columns> cells = {};
    for (const BuildSummary &build : row.builds) {
      if (build.finishedAt < first)
        continue;
      const BuildSummary *&cell =
          cells.at((build.finishedAt - first) * columns / (last - first + 1));
      if (cell == nullptr || severityOf(build) >= severityOf(*cell))
        cell = &build;
    }
    html += fmt::format("\n<tr><th scope=\"row\">{}</th>", escapeHtml(row.name));
    const BuildSummary *before = nullptr;
    for (const BuildSummary *build : cells) {
      html += cellOf(build, before);
      before = build != nullptr ? build : before;
    }
    html += "</tr>";
  }
  return html +
         "</tbody></table><small>· green, ✗ red, ! trouble of the machine's</small></section>\n";
}

} // namespace culprit
