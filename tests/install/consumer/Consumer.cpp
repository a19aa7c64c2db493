#include <culprit/cli/Main.h>
#include <culprit/report/Render.h>

#include <cstdio>

int main() {
  culprit::Report report;
  report.findings.emplace_back().failure.test = "LLVM :: a.ll";
  std::fputs(culprit::render(report, culprit::ReportFormat::Json).c_str(), stdout);
  return culprit::runCommandLine({"--version"});
}
