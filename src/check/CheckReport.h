#pragma once

#include "check/Base.h"
#include "culprit/report/Render.h"

namespace culprit {

/// Whether exit status 0 promises that it was checked.
enum class Duty : std::uint8_t { Required, Optional };

struct Omission {
  /// A whole phrase, or with `paths` the noun that counts them.
  std::string what;
  /// It follows "because".
  std::string why;
  Duty duty = Duty::Required;
  Strings paths;
};

/// What was checked of one change, and what was not.
struct Account {
  /// "2 commits", or "" where the base has it all.
  std::string change;
  Base base;
  /// Phrases for people.
  Strings checked;
  std::vector<Omission> omissions;
  size_t editedTestsRun = 0;
  size_t otherTestsRun = 0;

  /// Things of one kind that are left out for one reason share an omission.
  void omit(const std::string &path, const std::string &noun, const std::string &why, Duty duty);
};

struct CheckReport {
  Report report;
  /// A push may have any number of changes.
  std::vector<Account> accounts;

  /// Nothing that is required was left out.
  bool isComplete() const;
};

std::string render(const CheckReport &checked, ReportFormat format);

} // namespace culprit
