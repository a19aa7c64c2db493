
#include "report/Document.h"
#include "report/ReportJson.h"
#include "report/Story.h"
#include "text/Display.h"
#include "text/Regex.h"

namespace culprit {
namespace {

template <typename Subject> std::string renderAny(const Subject &subject, ReportFormat format) {
  return format == ReportFormat::Json ? escapeInvisible(dumpJson(toJson(subject), 2)) + "\n"
                                      : render(describe(subject), format);
}

} // namespace

std::string render(const Document &document, ReportFormat format) {
  if (format == ReportFormat::Html)
    return toHtml(document.withLinks());
  return format == ReportFormat::Markdown ? toMarkdown(document.withLinks())
                                          : toText(document, format == ReportFormat::ColouredText);
}

std::string render(const Report &report, ReportFormat format) {
  static const Regex hasRunLine("^[;#] RUN: ");
  if (const auto *only = report.findings.size() == 1 ? report.findings.data() : nullptr;
      format == ReportFormat::Markdown && only != nullptr && only->verdict &&
      only->verdict->reduction && hasRunLine.matches(only->verdict->reduction->input) &&
      only->verdict->diagnosis.value_or(Diagnosis()).cause != Cause::UndefinedBehavior)
    return render(describeForTracker(*only), format);
  return renderAny(report, format);
}

std::string render(const std::vector<TestMapping> &mappings, ReportFormat format) {
  return renderAny(mappings, format);
}

} // namespace culprit
