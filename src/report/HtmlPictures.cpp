#include "report/Document.h"

#include "text/Display.h"

#include "report/Story.h"
#include <array>
#include <fmt/format.h>
#include <map>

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

/// The measured states over the range, with the steps marked.
std::string plotOf(const Verdict &verdict) {
  const Measurement &measurement = verdict.measure.value();
  auto [least, most] = std::minmax({measurement.good, measurement.bad});
  std::multimap<size_t, const ProbeRecord *> points;
  for (const ProbeRecord &probe : verdict.probes) {
    if (!probe.value || probe.positions.size() != 1)
      continue;
    points.emplace(probe.positions[0], &probe);
    least = std::min(least, *probe.value);
    most = std::max(most, *probe.value);
  }
  const double step = 84 / static_cast<double>(verdict.rangeSize);
  const auto x = [&](size_t position) { return 14 + step * static_cast<double>(position); };
  const auto y = [&](double value) {
    return most == least ? 50 : 90 - 80 * (value - least) / (most - least);
  };
  std::string svg =
      fmt::format(R"(<svg class="plot" role="img" aria-label="The {} over the range">)",
                  escapeHtml(measurement.title));
  for (const MeasuredStep &one : measurement.steps)
    svg += fmt::format(R"(<rect x="{:.2f}%" width="{:.2f}%" height="100%"/>)", x(one.position - 1),
                       step);
  for (const double value : {least, most})
    svg += fmt::format(
        R"(<line x1="13%" x2="100%" y1="{0:.2f}%" y2="{0:.2f}%"/><text x="11%" y="{0:.2f}%">{1}</text>)",
        y(value), escapeHtml(formatMeasure(measurement, value)));
  for (const auto &[position, probe] : points)
    svg += fmt::format(
        R"(<circle class="{}" cx="{:.2f}%" cy="{:.2f}%" r="5"><title>{}: {}</title></circle>)",
        probe->reverted.empty() ? "" : "revert", x(position), y(probe->value.value_or(0)),
        escapeHtml(itemOf(*probe).literal),
        escapeHtml(formatMeasure(measurement, probe->value.value_or(0))));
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
  if (verdict.measure)
    return fmt::format(
        R"({}<div class="axis plotted"><span>good end</span><span>{}</span><span>bad end</span></div>)"
        "<small>A band is a step. A ring is the bad end with that commit reverted.</small>",
        plotOf(verdict),
        countOf(verdict.rangeSize,
                verdict.probes.at(0).commit.empty() ? "later toolchain" : "commit"));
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
