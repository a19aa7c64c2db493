#include "check/CheckReport.h"

#include "report/Document.h"
#include "report/ReportJson.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::string phraseFor(const Omission &omission) {
  return omission.paths.empty() ? omission.what : countOf(omission.paths.size(), omission.what);
}

std::string sentencesOn(const Account &account) {
  if (account.change.empty())
    return fmt::format("There is nothing to check, as {} has it all.", account.base.name);
  Strings omitted;
  for (const Omission &omission : account.omissions)
    omitted.push_back(phraseFor(omission));
  return fmt::format("Checked {} against {}: {}.{}", account.change, account.base.name,
                     account.checked.empty() ? "nothing was built or run"
                                             : join(account.checked, ", "),
                     omitted.empty() ? "" : fmt::format(" Not checked: {}.", join(omitted, ", ")));
}

/// `blame` is the sentence that names the guilty commits.
std::string firstLineOf(const CheckReport &checked, const std::string &blame) {
  Strings sentences;
  if (!checked.report.findings.empty())
    sentences = {"A bot would break.", blame};
  else if (!checked.isComplete())
    sentences = {"The check is incomplete."};
  else if (checked.accounts.empty())
    sentences = {"There is nothing to check, as no commit is being pushed."};
  else if (!std::ranges::all_of(checked.accounts,
                                [](const Account &one) { return one.change.empty(); }))
    sentences = {"Nothing was found."};
  for (const Account &account : checked.accounts)
    sentences.push_back(sentencesOn(account));
  return join(sentences, " ");
}

Document::Item itemFor(const Omission &omission) {
  constexpr size_t mostNamed = 3;
  Strings named = omission.paths;
  named.resize(std::min(named.size(), mostNamed));
  std::string names = join(named, ", ");
  if (omission.paths.size() > mostNamed)
    names += fmt::format(" and {} more", omission.paths.size() - mostNamed);
  return {"", fmt::format("{}, because {}", names.empty() ? omission.what : names, omission.why)};
}

Document documentOf(const CheckReport &checked) {
  Document document = describe(Report{.findings = checked.report.findings});
  Document::Section heading = {firstLineOf(checked, document.sections.at(0).title)};
  for (const Account &account : checked.accounts) {
    heading.addLiteral("Base", account.base.name,
                       fmt::format("at {}, {}", shortId(account.base.commit), account.base.why));
    std::map<Duty, std::vector<Document::Item>> items;
    for (const Omission &omission : account.omissions)
      items[omission.duty].push_back(itemFor(omission));
    heading.add("Needed, but not checked", items[Duty::Required]);
    heading.add("Left out", items[Duty::Optional]);
  }
  heading.addProse("Notes", checked.report.notices);
  document.sections[0] = std::move(heading);
  return document;
}

Json omissionJson(const Omission &omission) {
  Json json = {{"what", phraseFor(omission)},
               {"why", omission.why},
               {"required", omission.duty == Duty::Required}};
  setKnown(json, "paths", omission.paths);
  return json;
}

Json accountJson(const Account &account) {
  const Base &base = account.base;
  return {{"base", {{"commit", base.commit}, {"name", base.name}, {"why", base.why}}},
          {"checked", account.checked},
          {"not_checked", listOf(account.omissions, omissionJson)},
          {"edited_tests_run", account.editedTestsRun},
          {"other_tests_run", account.otherTestsRun}};
}

} // namespace

void Account::omit(const std::string &path, const std::string &noun, const std::string &why,
                   Duty duty) {
  const auto same = std::ranges::find_if(
      omissions, [&](const Omission &one) { return one.what == noun && one.why == why; });
  (same != omissions.end() ? *same : omissions.emplace_back(Omission{noun, why, duty}))
      .paths.push_back(path);
}

bool CheckReport::isComplete() const {
  return std::ranges::all_of(accounts, [](const Account &account) {
    return std::ranges::count(account.omissions, Duty::Required, &Omission::duty) == 0;
  });
}

std::string render(const CheckReport &checked, ReportFormat format) {
  const Document document = documentOf(checked);
  if (format != ReportFormat::Json)
    return render(document, format);
  Json json = toJson(checked.report);
  json["summary"] = document.sections[0].title;
  json["complete"] = checked.isComplete();
  json["changes"] = listOf(checked.accounts, accountJson);
  return escapeInvisible(dumpJson(json, 2)) + "\n";
}

} // namespace culprit
