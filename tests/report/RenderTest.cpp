#include "Testing.h"
#include "report/Document.h"
#include "text/Json.h"

using namespace culprit;

namespace {

Report reportWith(const std::string &text) {
  Finding finding = {{.kind = FailureKind::FileCheck, .test = text, .expected = text}};
  finding.verdict = Verdict{{Diagnosis{.diff = text}}, Status::Found, {{"abc", text, text}}};
  return {{.builder = text}, {finding}};
}

} // namespace

TEST_CASE("log text cannot steer a terminal") {
  const Report report = reportWith("\x1b]0;title\a \r \xFF");
  CHECK(render(report, ReportFormat::Text).find_first_of("\x1b\a\r\xFF") == std::string::npos);
  CHECK(contains(render(report, ReportFormat::ColouredText), "\x1b[1m"));
  CHECK_FALSE(contains(render(report, ReportFormat::ColouredText), "\x1b]"));
}

TEST_CASE("log text stays text in Markdown, and pings nobody") {
  const std::string markdown = render(reportWith("<img> [a](b) @user ```"), ReportFormat::Markdown);
  CHECK(contains(markdown, R"(### filecheck: &lt;img&gt; \[a\](b) @&#8203;user \`\`\`)"));
  CHECK(contains(markdown, "**Expected:** ```` <img> [a](b) @user ``` ````"));
  CHECK(contains(markdown, "  ````diff\n  <img> [a](b) @user ```\n  ````"));
}

TEST_CASE("JSON is valid whatever the log holds, and leaves out what is unknown") {
  const Json json = Json::parse(render(reportWith("\xFF\""), ReportFormat::Json));
  CHECK(json["schema"] == 1);
  CHECK(json["failures"][0]["test"] == "\uFFFD\"");
  CHECK_FALSE(json["failures"][0].contains("line"));
  CHECK_FALSE(json["origin"].contains("pull_request"));
}

TEST_CASE("a comment keeps within its limit, with its code fences closed") {
  const Finding finding = {.failure = {.test = "LLVM :: a.ll"},
                           .verdict = Verdict{{Diagnosis{.diff = std::string(900, 'x')}}}};
  const Document document = describeForPullRequest(std::vector(200, finding));
  for (const size_t limit : {500, 5000, 65000}) {
    const std::string text = toMarkdown(document, limit);
    CHECK(text.size() <= limit);
    CHECK(contains(text, "left out"));
    CHECK(std::ranges::count(text, '`') % 2 == 0);
  }
}

TEST_CASE("only a plain web address becomes a link") {
  for (const char *url : {"javascript:alert(1)", "https://a/\"onclick=\"x", "https://a/)[b](c"}) {
    const Report report = {{.url = url}};
    CHECK_FALSE(contains(render(report, ReportFormat::Html), "<a "));
    CHECK_FALSE(contains(render(report, ReportFormat::Markdown), "[`"));
  }
  CHECK(contains(render(Report{{.url = "https://a/#/b"}}, ReportFormat::Html), "<a href="));
}
