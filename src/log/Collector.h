#pragma once

#include "log/Block.h"
#include "log/LogReader.h"
#include "log/Paths.h"

#include <unordered_map>

namespace culprit {

/// Gathers the failures of one input. A log mentions a failure several times (its result line, its
/// output, the summary, a repeated step), and the fullest mention is kept.
class Collector {
public:
  explicit Collector(LogContext context) : context(std::move(context)) {}

  void addBlock(Block &block);
  /// A failure that needs no more reading.
  void addWhole(Failure failure) { add(std::move(failure), Source::Block); }
  /// A test that a result line or a summary names. `code` is lit's. With `cut`, the log ends
  /// in this name, which may go on.
  void addListed(const std::string &test, std::string_view code, bool cut);
  /// A test's output has ended that had no start, so the errors from number `first` on, as far as
  /// they are of this step, were part of it.
  void endHeadlessOutput(size_t first);
  /// Whether anything but a stray error line has been seen.
  bool hasFailed() const;
  size_t count() const { return entries.size(); }
  /// lit's closing lists have ended, so every test that failed has been named.
  void endSummary();
  /// A build output that make names after its errors.
  void addFailedTarget(const std::string &target);
  /// A step ended. If it succeeded, the stray errors that it printed were not failures.
  void endStep(bool succeeded);
  /// The CI system says that something failed. Reported only if nothing better is found.
  void addUnexplained(std::string_view message, const std::string &target = "");
  /// Why lit ran no tests. It explains what is otherwise unexplained.
  void addLitComplaint(std::string_view line, std::string_view message);
  /// What a Google Test program printed when lit asked it for its cases. lit later reports a
  /// made-up test of that program as failed, without any output.
  void addFailedListing(const std::string &program, Block &output);
  void addNotice(std::string_view notice) { addOnce(log.notices, notice); }
  /// The start of a text, where a reporter says what is wrong.
  void addOpening(std::string_view text);

  ParsedLog finish();

  const LogContext context;
  ParsedLog log;

private:
  enum class Source : std::uint8_t { Listed, Loose, Block, Superseded };
  struct Entry {
    Failure failure;
    Source source;
    size_t step = 0;
    bool listed = false;
    bool insideTest = false;
    bool onlyMentioned = false;
  };

  void add(Failure failure, Source source, bool mention = false);
  void addBareError(const Block &block, const Strings &lines);
  void dropMentions();
  void dropExcerpts();
  /// True where `failure` only tells more of the last one, which then has taken it in.
  bool continuesLast(const Failure &failure, Source source);
  void supersede(const std::string &test);
  void nameAnonymousTest();
  void nameFailedListings();

  std::vector<Entry> entries;
  std::unordered_map<std::string, std::vector<size_t>> entriesByName;
  std::optional<Failure> unexplained;
  std::optional<Failure> litComplaint;
  std::map<std::string, Failure> failedListings;
  std::string opening;
  size_t step = 0;
  size_t bytes = 0;
};

} // namespace culprit
