#pragma once

#include "culprit/report/Render.h"

namespace culprit {

/// One thing that `culprit doctor` has looked at.
struct Checkup {
  enum class Health : std::uint8_t { Ok, Warning, Problem };

  std::string name;
  Health health = Health::Ok;
  std::string detail;
  std::string fix;
};

std::string_view nameOf(Checkup::Health health);

std::string render(const std::vector<Checkup> &checkups, ReportFormat format);

} // namespace culprit
