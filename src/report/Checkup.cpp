#include "report/Document.h"

#include "report/ReportJson.h"

#include <array>

namespace culprit {

std::string_view nameOf(Checkup::Health health) {
  constexpr std::array names = {"ok", "warning", "problem"};
  return names.at(static_cast<size_t>(health));
}

std::string render(const std::vector<Checkup> &checkups, ReportFormat format) {
  Json json = {{"schema", schemaVersion}};
  const bool healthy =
      std::ranges::count(checkups, Checkup::Health::Problem, &Checkup::health) == 0;
  Document::Section section = {healthy ? "Ready to bisect" : "Not ready to bisect"};
  for (const auto &[name, health, detail, fix] : checkups) {
    Json &entry = json["checks"].emplace_back(
        Json{{"name", name}, {"status", nameOf(health)}, {"detail", detail}});
    setKnown(entry, "fix", fix);
    section.addLiteral(name, std::string(nameOf(health)),
                       fix.empty() ? detail : join({detail, fix}, "; "));
    section.fields.back().important = health != Checkup::Health::Ok;
  }
  return format == ReportFormat::Json ? dumpJson(json, 2) + "\n"
                                      : render(Document{{section}}, format);
}

} // namespace culprit
