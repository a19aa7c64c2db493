#include "run/Check.h"

#include "culprit/support/Error.h"

#include <array>

namespace culprit {
namespace {

/// The first that knows a failure is the one that looks for it.
constexpr std::array kinds = {&configureCheck,    &buildCheck,         &unitTestCheck,
                              &litTestCheck,      &litTestsCheck,      &commandCheck,
                              &symbolsCheck,      &litBatchCheck,      &targetsCheck,
                              &noAssertionsCheck, &otherCompilerCheck, &reproducerCheck};

} // namespace

const CheckKind &checkKindNamed(std::string_view name) {
  for (const CheckKind *kind : kinds)
    if (kind->name == name)
      return *kind;
  throw Error("this culprit has no check of the kind '" + std::string(name) + "'; upgrade it");
}

std::optional<Check> checkFor(const Failure &failure, const Tree *tree, const Rules &rules) {
  for (const CheckKind *kind : kinds)
    if (kind->forFailure != nullptr && failure.kind != FailureKind::Infra)
      if (auto check = kind->forFailure(failure, tree, rules))
        return check;
  return std::nullopt;
}

bool Check::onlyReads(const std::string &file) const {
  return (hasTestFile() || !tests.empty()) &&
         (file == path || isPlainTest(file) || baseName(file) == "lit.local.cfg" ||
          (isInTestFolder(file) && contains(file, "/Inputs/")));
}

Needs Check::needs(const TestReader &read, const Rules &rules) const {
  Needs needs = {path, target, runsTest(), generatesFirst};
  for (const std::string &folder : split(joinPath(path, target), "/"))
    if (const Backend *backend = rules.backendNamed(folder))
      needs.backends.push_back(backend);
  kind->needs(*this, read, rules, needs);
  return needs;
}

Needs Check::needs(const Tree &tree, const Rules &rules) const {
  return needs(
      [&](const std::string &test) { return LitTest::parse(test, tree.read(test).value_or("")); },
      rules);
}

RenamedCheck::RenamedCheck(const Repository &repository, const CommitRange &range,
                           const Check &check, const Failure &failure)
    : checks(range.size() + 1, check) {
  if (check.kind->followRenames != nullptr)
    check.kind->followRenames(repository, range, failure, *this);
  if (isSourceFile(failure.file))
    for (const std::string &name : range.namesOf(failure.file))
      if (name != failure.file)
        formerNames.add("file", baseName(name));
}

} // namespace culprit
