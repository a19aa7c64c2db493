#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace culprit {

/// Calls `work(0)` to `work(count - 1)` on up to `threads` threads, and rethrows what they throw.
template <typename Work> void forEachInParallel(size_t count, size_t threads, const Work &work) {
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> workers(std::min(count, std::max<size_t>(threads, 1)));
  for (auto &worker : workers)
    worker = std::async(std::launch::async, [&] {
      for (size_t index = next++; index < count; index = next++)
        work(index);
    });
  for (auto &worker : workers)
    worker.get();
}

} // namespace culprit
