#include "check/Push.h"

#include "culprit/support/Error.h"
#include "git/CommitRange.h"
#include "text/Display.h"
#include "text/Regex.h"

#include <fmt/format.h>

#include <array>
#include <fcntl.h>
#include <iostream>
#include <poll.h>
#include <unistd.h>

namespace culprit {
namespace {

Match matchPushLine(std::string_view line) {
  static const Regex pattern(R"(^(.+) ([0-9a-f]{40,64}) (refs/\S+) ([0-9a-f]{40,64})$)");
  return pattern.search(line);
}

} // namespace

bool isPushOnStandardInput() {
  constexpr int patienceInMilliseconds = 200;
  std::array<int, 2> copy = {};
  pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  if (isatty(STDIN_FILENO) != 0 || poll(&input, 1, patienceInMilliseconds) <= 0 ||
      pipe(copy.data()) != 0)
    return false;
  std::string start(4096, '\0');
  const bool hasText = tee(STDIN_FILENO, copy[1], start.size(), SPLICE_F_NONBLOCK) > 0 &&
                       read(copy[0], start.data(), start.size()) > 0;
  close(copy[0]);
  close(copy[1]);
  return hasText && matchPushLine(std::string_view(start).substr(0, start.find('\n')));
}

std::vector<PushedRef> readPushFromStandardInput() {
  std::vector<PushedRef> refs;
  for (std::string line; std::getline(std::cin, line);) {
    const Match match = matchPushLine(line);
    if (!match)
      throw Error(fmt::format("'{}' is not a line that git gives a pre-push hook; let culprit read "
                              "the hook's standard input, or name a revision",
                              printable(shorten(line, 100))));
    const PushedRef ref = {match.str(1), match.str(2), match.str(3), match.str(4)};
    if (ref.commit.find_first_not_of('0') != std::string::npos &&
        !ref.remoteRef.starts_with("refs/tags/") && !ref.remoteRef.starts_with("refs/notes/") &&
        std::ranges::count(refs, ref.commit, &PushedRef::commit) == 0)
      refs.push_back(ref);
  }
  return refs;
}

std::optional<Destination> destinationOf(const Repository &user, const PushedRef &ref) {
  const auto old = user.tryResolve(ref.remoteCommit);
  if (!old || !isAncestor(user, *old, ref.commit))
    return upstreamOf(user, ref.localRef);
  std::string_view branch = ref.remoteRef;
  consumePrefix(branch, "refs/heads/");
  return Destination{{*old, fmt::format("the remote's {}", branch), "which is being pushed to"},
                     std::string(branch),
                     /*mayBeCopy=*/true};
}

} // namespace culprit
