#include "log/Collector.h"

#include "log/Limits.h"
#include "log/SpokenMeasure.h"
#include "log/Toolchain.h"
#include "log/formats/Formats.h"
#include "text/Display.h"
#include "text/ShellWords.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// JUnit's spelling of a name and lit's give the same key.
std::string keyOf(const Failure &failure) {
  if (!failure.test.empty())
    return replaceAll(failure.test, ".", "_");
  if (failure.kind == FailureKind::Infra)
    return failure.signature.str();
  return failure.target.empty() ? failure.signature.str() : failure.target;
}

size_t sizeOf(const Failure &failure) {
  size_t size = sizeof(Failure) + failure.message.size() + failure.command.size() +
                2 * failure.expected.size() + failure.actual.size();
  for (const Frame &frame : failure.frames)
    size += sizeof(Frame) + frame.function.size() + frame.file.size();
  for (const std::string &symbol : failure.symbols)
    size += 2 * symbol.size();
  return size;
}

/// Gives one account of a crash what only another account has.
void fillGaps(Failure &known, const Failure &other) {
  const auto explains = [](const Failure &one) {
    return one.signature.parts().contains("message");
  };
  if (!explains(known) && explains(other)) {
    known.message = other.message;
    known.signature = other.signature;
    signTest(known);
  } else if (!explains(known) && known.frames.empty() && known.test.empty()) {
    known.signature = other.signature;
  }
  if (known.file.empty()) {
    known.file = other.file;
    known.line = other.line;
  }
  if (known.frames.empty())
    known.frames = other.frames;
  if (known.pass.empty())
    known.pass = other.pass;
  if (known.command.empty())
    known.command = other.command;
}

/// Whether a failed target of which the log shows no output is the one that had this error.
bool isTargetOf(const Failure &silent, const Failure &error) {
  const auto nameOfFile = [](std::string_view path) {
    return baseName(path).substr(0, baseName(path).find('.'));
  };
  const auto builds = [&](const std::string &file) {
    return !file.empty() && nameOfFile(file) == nameOfFile(silent.target);
  };
  return silent.message.empty() && silent.kind == error.kind && error.target.empty() &&
         error.test.empty() && (builds(error.file) || std::ranges::any_of(error.objects, builds));
}

/// rules/infra.toml has a cause, such as a full disk, before what it leads to.
size_t rankOfTrouble(const Failure &failure, const Rules &rules) {
  return std::ranges::find_if(
             rules.troubles,
             [&](auto &trouble) { return failure.message.starts_with(trouble.name); }) -
         rules.troubles.begin();
}

} // namespace

void Collector::addBlock(Block &block) {
  if (block.droppedLines())
    addNotice(fmt::format("Of a failure with more than {} MiB of output, only the start and the "
                          "end were read.",
                          limits::blockBytes >> 20));
  const Strings lines = block.takeLines();
  if (block.kind == Block::Kind::LitTraceback) {
    if (litComplaint)
      readTraceback(lines, context, *litComplaint);
    return;
  }
  std::vector<Failure> failures = readBlock(block, lines, context);
  if (!failures.empty() && failures[0].isBuildFailure())
    noteToolchain(lines, log);
  if (failures.empty() && block.kind == Block::Kind::Edge)
    addUnexplained("the log does not show why this target failed", block.name);
  if (failures.empty() && block.kind == Block::Kind::Loose)
    addBareError(block, lines);
  // A shard's failures go by the names of their cases.
  if (block.kind == Block::Kind::Test && !failures.empty() && failures[0].test != block.name)
    supersede(block.name);
  for (Failure &failure : failures)
    add(std::move(failure), block.kind == Block::Kind::Loose ? Source::Loose : Source::Block,
        block.mention);
}

void Collector::addBareError(const Block &block, const Strings &lines) {
  if (block.name.empty() && (log.recognised || log.bareError))
    return;
  std::optional<Failure> error = readBareError(lines, context);
  if (!error)
    return;
  // make has named the target whose command printed it.
  if (!block.name.empty() && (!unexplained || unexplained->target.empty())) {
    addUnexplained(error->message, block.name);
    unexplained->kind = FailureKind::ExitCode;
    unexplained->cut = false;
  }
  log.bareError = std::move(error);
}

void Collector::addOpening(std::string_view text) {
  if (opening.empty())
    opening = text.substr(0, limits::pastedBytes);
}

/// People quote an error by itself, and again in the output of its test or build command.
void Collector::dropExcerpts() {
  const auto isNamed = [](const Failure &failure) {
    return !failure.test.empty() || !failure.target.empty();
  };
  const auto wordsOf = [](const Failure &failure) {
    return fmt::format("{}:{} {} {}", failure.file, failure.line, failure.message,
                       join(failure.symbols, " "));
  };
  std::set<std::string> shown;
  for (const Entry &entry : entries)
    if (entry.source != Source::Superseded && isNamed(entry.failure))
      shown.insert(wordsOf(entry.failure));
  for (Entry &entry : entries)
    if (entry.source == Source::Loose && !isNamed(entry.failure) &&
        (entry.failure.kind != FailureKind::Crash || !entry.failure.file.empty()) &&
        shown.contains(wordsOf(entry.failure)))
      entry.source = Source::Superseded;
}

/// A title or a sentence names in short what the output shows in full.
void Collector::dropMentions() {
  const auto isShown = [](const Entry &entry) {
    return entry.source != Source::Superseded && !entry.onlyMentioned;
  };
  bool known = std::ranges::any_of(entries, isShown);
  for (Entry &entry : entries)
    if (entry.onlyMentioned && entry.source != Source::Superseded && std::exchange(known, true))
      entry.source = Source::Superseded;
}

void Collector::addListed(const std::string &test, std::string_view code, bool cut) {
  if (cut && std::ranges::any_of(
                 entries, [&](const Entry &entry) { return entry.failure.test.starts_with(test); }))
    return;
  Failure failure = listedFailure(test, code);
  failure.cut |= cut;
  add(std::move(failure), Source::Listed);
}

void Collector::endHeadlessOutput(size_t first) {
  for (size_t index = first; index < entries.size(); ++index)
    entries[index].insideTest = entries[index].step == step && entries[index].failure.test.empty();
}

bool Collector::hasFailed() const {
  return std::ranges::any_of(entries, [](const Entry &entry) {
    return entry.source == Source::Block || entry.source == Source::Listed;
  });
}

void Collector::endSummary() {
  const auto isSilent = [](const Entry &entry) { return entry.source == Source::Listed; };
  const auto silent = std::ranges::count_if(entries, isSilent);
  bool explained = false;
  for (Entry &entry : entries) {
    if (!entry.insideTest || entry.source == Source::Superseded)
      continue;
    // One test fails once, and where each failed test has its own output, this one did not fail.
    if (std::exchange(explained, true) || silent == 0) {
      entry.source = Source::Superseded;
    } else if (silent == 1 && entry.failure.isBuildFailure()) {
      std::ranges::find_if(entries, isSilent)->failure.message = entry.failure.message;
      entry.source = Source::Superseded;
    }
  }
  // Output at the very start that the summary does not name is that of an expected failure.
  if (!entries.empty() && entries[0].source == Source::Loose && !entries[0].listed &&
      !entries[0].failure.test.empty())
    entries[0].source = Source::Superseded;
}

void Collector::addFailedTarget(const std::string &target) {
  if (!entries.empty() && entries.back().source == Source::Loose && entries.back().step == step) {
    if (Failure &last = entries.back().failure;
        last.test.empty() && (last.target.empty() || last.target == target)) {
      last.target = target;
      return;
    }
  }
  addUnexplained("the log does not show why this target failed", target);
}

void Collector::endStep(bool succeeded) {
  for (auto entry = entries.rbegin(); succeeded && entry != entries.rend() && entry->step == step;
       ++entry)
    if (entry->source == Source::Loose)
      entry->source = Source::Superseded;
  ++step;
}

void Collector::addUnexplained(std::string_view message, const std::string &target) {
  log.recognised = true;
  if (unexplained && (target.empty() || !unexplained->target.empty()))
    return;
  unexplained = {.target = target, .message = shorten(message, limits::fieldLength), .cut = true};
  unexplained->signature.add("target", target);
}

void Collector::addLitComplaint(std::string_view line, std::string_view message) {
  static const Regex place(R"(: (\S.*?):(\d+): fatal: )");
  litComplaint = {.message = shorten(fmt::format("lit gave up: {}", message), limits::fieldLength)};
  if (const Match match = place.search(line);
      match && !isSkippedFrame(normalPath(match[1]), context.rules)) {
    litComplaint->file = bestPath(match[1], context);
    litComplaint->line = match.number(2);
  }
  addUnexplained(litComplaint->message);
}

void Collector::addFailedListing(const std::string &program, Block &output) {
  constexpr size_t mostPrograms = 1000;
  std::vector<Failure> failures = readBlock(output, output.takeLines(), context);
  if (!failures.empty() && failedListings.size() < mostPrograms)
    failedListings.emplace(program, std::move(failures[0]));
}

void Collector::nameFailedListings() {
  std::set<std::string> named;
  for (Entry &entry : entries) {
    const std::string test = entry.failure.test;
    const auto listing = baseName(test) == "failed_to_discover_tests_from_gtest"
                             ? failedListings.find(programName(dirName(test)))
                             : failedListings.end();
    if (listing == failedListings.end())
      continue;
    entry.failure = listing->second;
    entry.failure.test = test;
    entry.source = Source::Block;
    signTest(entry.failure);
    named.insert(listing->first);
  }
  for (auto &[program, failure] : failedListings)
    if (!named.contains(program))
      add(std::move(failure), Source::Block);
}

void Collector::supersede(const std::string &test) {
  const auto found = entriesByName.find(keyOf({.test = test}));
  if (found != entriesByName.end())
    for (const size_t index : found->second)
      if (entries[index].source == Source::Listed)
        entries[index].source = Source::Superseded;
}

bool Collector::continuesLast(const Failure &failure, Source source) {
  if (entries.empty() || entries.back().source == Source::Superseded || !failure.test.empty())
    return false;
  Failure &last = entries.back().failure;
  if (!failure.target.empty() && isTargetOf(failure, last)) {
    last.target = failure.target;
    return true;
  }
  if (source != Source::Loose || !failure.target.empty() || last.kind != failure.kind)
    return false;
  // A report may show one crash as a message, then as a stack dump, and then in a debugger.
  if (failure.kind == FailureKind::Crash && last.signature.compatibleWith(failure.signature)) {
    fillGaps(last, failure);
    return true;
  }
  if (failure.kind != FailureKind::Infra || entries.back().source != Source::Loose)
    return false;
  if (rankOfTrouble(failure, context.rules) < rankOfTrouble(last, context.rules))
    last = failure;
  return true;
}

void Collector::add(Failure failure, Source source, bool mention) {
  log.recognised = true;
  if (continuesLast(failure, source)) {
    entries.back().onlyMentioned &= mention;
    return;
  }
  const std::string key = keyOf(failure);
  if (const auto found = entriesByName.find(key); found != entriesByName.end()) {
    for (const size_t index : found->second) {
      Entry &known = entries[index];
      known.listed |= source == Source::Listed;
      if (source == Source::Listed)
        return;
      if (known.source == Source::Superseded ||
          (known.source != Source::Listed &&
           !known.failure.signature.compatibleWith(failure.signature)))
        continue;
      const bool nowShown = known.onlyMentioned && !mention;
      known.onlyMentioned &= mention;
      if (known.source == Source::Listed || nowShown || (known.failure.cut && !failure.cut) ||
          failure.signature.parts().size() > known.failure.signature.parts().size()) {
        failure.note = std::max(failure.note, known.failure.note);
        known.failure = std::move(failure);
        known.source = known.source == Source::Block ? Source::Block : source;
      }
      return;
    }
  }
  constexpr size_t mostPerName = 16;
  if (entries.size() >= limits::failures || bytes > limits::failureBytes ||
      entriesByName[key].size() >= mostPerName) {
    addNotice(fmt::format("The log has more failures than are kept (at most {}); the rest are "
                          "left out.",
                          limits::failures));
    return;
  }
  bytes += sizeOf(failure);
  entriesByName[key].push_back(entries.size());
  entries.push_back({std::move(failure), source, step, source == Source::Listed});
  entries.back().onlyMentioned = mention;
}

/// In a log cut at its start, the first output has no banner, and only the summary has its name.
void Collector::nameAnonymousTest() {
  std::vector<Entry *> nameless;
  std::vector<Entry *> silent;
  for (Entry &entry : entries) {
    const Failure &failure = entry.failure;
    if (entry.source == Source::Loose && failure.test.empty() && !failure.isBuildFailure() &&
        (failure.kind != FailureKind::Infra || entry.insideTest))
      nameless.push_back(&entry);
    else if (entry.source == Source::Listed && failure.kind == FailureKind::Unknown)
      silent.push_back(&entry);
  }
  if (nameless.size() != 1 || silent.size() != 1)
    return;
  nameless[0]->failure.test = silent[0]->failure.test;
  signTest(nameless[0]->failure);
  silent[0]->source = Source::Superseded;
}

ParsedLog Collector::finish() {
  dropMentions();
  nameFailedListings();
  nameAnonymousTest();
  dropExcerpts();
  for (Entry &entry : entries)
    if (entry.source != Source::Superseded)
      log.failures.push_back(std::move(entry.failure));
  if (unexplained && litComplaint) {
    unexplained->message = litComplaint->message;
    unexplained->file = litComplaint->file;
    unexplained->line = litComplaint->line;
  }
  if (log.failures.empty() && unexplained)
    log.failures.push_back(*unexplained);
  if (log.failures.empty())
    log.measure = measureSpokenOf(opening);
  const auto cut = std::ranges::count_if(log.failures, &Failure::cut);
  if (cut > 0)
    addNotice(fmt::format("The log is incomplete: it lacks some or all of the output of {}.",
                          countOf(cut, "failure")));
  log.cut |= cut > 0;
  return std::move(log);
}

} // namespace culprit
