#include "log/Block.h"

#include "log/Limits.h"

namespace culprit {
namespace {

size_t weightOf(std::string_view line) { return line.size() + sizeof(std::string); }

} // namespace

void Block::add(std::string_view line) {
  if (headBytes < limits::blockBytes / 2) {
    headBytes += weightOf(line);
    head.emplace_back(line);
    return;
  }
  tailBytes += weightOf(line);
  tail.emplace_back(line);
  for (; tailBytes > limits::blockBytes / 2; tail.pop_front()) {
    tailBytes -= weightOf(tail.front());
    dropped = true;
  }
}

Strings Block::takeLines() {
  Strings lines = std::move(head);
  lines.insert(lines.end(), std::make_move_iterator(tail.begin()),
               std::make_move_iterator(tail.end()));
  head.clear();
  tail.clear();
  return lines;
}

} // namespace culprit
