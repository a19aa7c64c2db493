#pragma once

#include <string>
#include <vector>

namespace culprit {

/// How a bot configured its build, reduced to what can safely be replayed.
struct BotConfiguration {
  /// False where no log showed the cmake command.
  bool known = false;
  /// -D arguments that decide behaviour.
  std::vector<std::string> kept;
  /// The names of the other settings.
  std::vector<std::string> dropped;
  /// "gcc", "clang" or "msvc", and "bfd", "gold", "lld" or "mold".
  std::string compiler;
  std::string linker;
  /// Ways in which this host cannot be like the bot.
  std::vector<std::string> unmatched;
  /// The files given to -C, as the log spells them. Only those that the tree has are ever read.
  std::vector<std::string> cacheFiles;
  /// The bot configures runtimes/ with a compiler of its own, and builds no LLVM.
  bool onlyRuntimes = false;
  /// The failing stage was compiled by a Clang that the bot had just built, with these settings.
  bool secondStage = false;
  std::vector<std::string> firstStage;
  /// The triple of a Linux host of another architecture, where the tools can be built for it.
  std::string host;
};

/// Where a log came from. A field that is not known is empty or 0.
struct Origin {
  std::string builder;
  std::string worker;
  std::string step;
  std::string url;
  int pullRequest = 0;
  std::string good;
  std::string bad;
  /// An earlier revision than `bad` at which the builder had the same failures.
  std::string firstBad;

  /// The log is of a pull request that had not been merged.
  bool premerge = false;
  /// The two parents of the merge that premerge tested.
  std::string base;
  std::string head;
  BotConfiguration configuration;
};

} // namespace culprit
