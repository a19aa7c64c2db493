// A saved e-mail. Python's own library takes it apart: lit needs Python anyway, and no library for
// MIME in C is packaged both by Debian and by conda-forge.

#include "log/containers/Containers.h"

#include "culprit/support/Error.h"
#include "log/Limits.h"
#include "log/Scanner.h"
#include "sys/Process.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Prints each part as a line "TYPE SIZE" and its content, in UTF-8 where it names a character set.
constexpr auto printParts = R"(
import contextlib, email, email.policy, sys
def show(kind, content):
    sys.stdout.buffer.write(b"%s %d\n" % (kind.encode(), len(content)) + content)
def walk(part, levels):
    if levels < 0:
        sys.exit("its parts are nested too deeply")
    if part.is_multipart():
        # The alternatives say the same, and the plainest comes first.
        alternative = part.get_content_type() == "multipart/alternative"
        for inner in part.get_payload()[:1 if alternative else None]:
            walk(inner, levels - 1)
        return
    content = part.get_payload(decode=True)
    with contextlib.suppress(LookupError):
        content = content.decode(part.get_content_charset("unnamed"), "replace").encode()
    show("html" if part.get_content_type() == "text/html" else "any", content)
mail = email.message_from_bytes(sys.stdin.buffer.read(), policy=email.policy.default)
walk(mail, int(sys.argv[1]))
show("subject", str(mail.get("subject", "")).encode(errors="replace"))
)";

bool isMail(std::string_view head) {
  static const Regex headers(R"((?i)^(?:From \S.*\n)?(?:[a-z][\w-]*:.*\n(?:[ \t]+\S.*\n)*)*)"
                             R"((?:Content-Transfer-Encoding:|Content-Type:\s*multipart/))");
  return headers.matches(head);
}

void readMail(const ByteSource &source, Collector &collector, int depth) {
  Command python = {{requireProgram("python3", "python3"), "-I", "-S", "-c", printParts,
                     std::to_string(limits::mailParts)}};
  for (std::string_view chunk = source(); !chunk.empty(); chunk = source()) {
    python.input += chunk;
    if (python.input.size() > limits::inMemoryBytes)
      throw Error(fmt::format("the e-mail is larger than {} MiB; save its log and give that",
                              limits::inMemoryBytes >> 20));
  }
  const ProcessResult parts = run(python);
  if (!parts.succeeded())
    throw Error(fmt::format("the e-mail cannot be read ({}); save its text and give that",
                            parts.complaint()));
  for (std::string_view rest = parts.output; !rest.empty();) {
    const Strings heading = split(rest.substr(0, rest.find('\n')), " ");
    rest.remove_prefix(rest.find('\n') + 1);
    const std::string_view content = rest.substr(0, toNumber(heading.at(1)));
    rest.remove_prefix(content.size());
    if (heading[0] == "any")
      readAnyContainer(bytesOf(content), collector, depth);
    else if (heading[0] == "html" || contains(content, "(PR #"))
      scanText(bytesOf(content), /*webPage=*/heading[0] == "html", collector);
  }
}

} // namespace

const Container mailContainer = {isMail, readMail};

} // namespace culprit
