#include "culprit/report/Render.h"

#include "report/Document.h"
#include "report/ReportJson.h"

namespace culprit {
namespace {

template <typename Subject> std::string renderAny(const Subject &subject, ReportFormat format) {
  if (format == ReportFormat::Json)
    return dumpJson(toJson(subject), 2) + "\n";
  const Document document = describe(subject);
  return format == ReportFormat::Markdown ? toMarkdown(document)
                                          : toText(document, format == ReportFormat::ColouredText);
}

} // namespace

std::string render(const Report &report, ReportFormat format) { return renderAny(report, format); }

std::string render(const std::vector<TestMapping> &mappings, ReportFormat format) {
  return renderAny(mappings, format);
}

} // namespace culprit
