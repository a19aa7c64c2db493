#include "log/RawLines.h"
#include "Testing.h"
#include "log/LineCleaner.h"

using namespace culprit;

TEST_CASE("lines are cleaned alike wherever the chunks of their input end") {
  const std::string text = "plain\r\n\x1b[1mbold\x1b[0m\nplain\na &lt; b\rno\u00A0break\nplain\n"
                           "job\tstep\t2026-04-13T04:47:38.1Z timed\nlast &amp; cut";
  const Strings wanted = {"plain",    "bold",  "plain", "a < b",
                          "no break", "plain", "timed", "last & cut"};
  for (size_t size = 1; size <= text.size(); ++size) {
    std::string_view rest = text;
    const ByteSource chunks = [&] {
      const std::string_view chunk = rest.substr(0, size);
      rest.remove_prefix(chunk.size());
      return chunk;
    };
    LineCleaner cleaner;
    Strings lines;
    forEachLine(chunks, [&](const RawLine &line) { lines.emplace_back(cleaner.clean(line)); });
    INFO("chunks of ", size);
    CHECK(lines == wanted);
  }
}
