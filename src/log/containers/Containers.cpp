#include "log/containers/Containers.h"

#include "culprit/support/Error.h"
#include "log/Limits.h"
#include "log/Scanner.h"
#include "log/TerminalWraps.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

constexpr std::array containers = {&archiveContainer, &unicodeContainer, &mailContainer,
                                   &junitContainer,   &litJsonContainer, &ownReportContainer};

} // namespace

void readAnyContainer(const ByteSource &source, Collector &collector, int depth) {
  if (depth > limits::containerDepth)
    throw Error(fmt::format("the input is packed more than {} levels deep; unpack it first",
                            limits::containerDepth));
  constexpr size_t headSize = 16 << 10;
  std::string start;
  bool ended = false;
  while (!ended && start.size() < limits::pastedBytes) {
    const std::string_view chunk = source();
    start += chunk;
    ended = chunk.empty();
  }
  std::string_view unread = start;
  consumePrefix(unread, "\xEF\xBB\xBF");
  const std::string_view head = unread.substr(0, headSize);
  const ByteSource whole = [&] {
    return !unread.empty() || ended ? std::exchange(unread, {}) : source();
  };
  for (const Container *container : containers) {
    if (container->recognises(head)) {
      container->read(whole, collector, depth + 1);
      return;
    }
  }
  static const Regex webPage(R"((?i)^\s*<(?:!DOCTYPE html|html|pre)\b)");
  collector.addOpening(unread);
  if (ended)
    scanText(bytesOf(withoutTerminalWraps(unread)), webPage.matches(head), collector,
             /*pasted=*/true);
  else
    scanText(whole, webPage.matches(head), collector);
}

} // namespace culprit
