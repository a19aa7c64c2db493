#include "log/Scanner.h"

#include "log/Limits.h"
#include "log/LineCleaner.h"
#include "log/LostLineEnds.h"
#include "log/Markers.h"
#include "log/Preamble.h"
#include "log/envelopes/Envelopes.h"
#include "log/formats/Formats.h"
#include "text/ShellWords.h"

#include <fmt/format.h>

namespace culprit {
namespace {

using Type = Marker::Type;

struct Triggers {
  /// One pattern for every line worth a closer look, so that the others cost a single pass.
  Regex noteworthy;
  Regex startsFailure;
};

/// Compiling these takes longer than reading a short log, so a thread keeps its last ones.
Triggers triggersOf(const Rules &rules) {
  const std::string failures = formatTriggers(rules);
  Strings alternatives = {R"(\*{20} TEST '|-- Testing: \d|FAILED: |FAIL: | Tests \(\d)",
                          R"(Command Output \(std|\d[/%]\d*\] [BL])", envelopeTriggers(), failures};
  for (const Trouble &trouble : rules.troubles)
    alternatives.push_back(trouble.source);
  const std::string source = "(?:" + join(alternatives, ")|(?:") + ")";
  thread_local std::map<std::string, Triggers> last;
  if (!last.contains(source))
    last = {{source, {Regex(source), Regex(failures)}}};
  return last.at(source);
}

/// Follows the output that `lit -a` prints for a test that passed or was expected to fail. It may
/// hold anything, even a failed build or another run of lit.
class PassingOutput {
public:
  bool isOpen() const { return open; }
  void onResult(bool passed) { mayFollow = passed; }
  void onText(std::string_view line) {
    if (std::exchange(mayFollow, false))
      open = line.starts_with("Exit Code:") || line.starts_with("Script");
  }

  /// False where the marker is the log's own, and so ends the output.
  bool holds(Type type) {
    if (!open)
      return false;
    const bool ofLit = type == Type::Rule || type == Type::Result || type == Type::Banner ||
                       type == Type::List || type == Type::LitEnd;
    open = type != Type::Step && type != Type::StepEnd && type != Type::Summary &&
           (inInnerRun || !ofLit);
    inInnerRun = open && type != Type::LitEnd && (inInnerRun || type == Type::LitStart);
    return open;
  }

private:
  bool mayFollow = false;
  bool open = false;
  bool inInnerRun = false;
};

/// Most of a long build's output is warnings, which these few tests spare the triggers.
bool isPartOfWarning(std::string_view line) {
  if (line.starts_with('/')) {
    const size_t place = line.find(' ');
    return place != std::string_view::npos && line.substr(place).starts_with(" warning: ");
  }
  const size_t bar = line.find_first_not_of("0123456789 ");
  return line.starts_with("In file included from ") ||
         (bar != std::string_view::npos && line[bar] == '|' && (bar > 0 || line.ends_with('~')));
}

/// make names the output that failed, and then each goal that needed it.
bool isMakeGoal(std::string_view name) { return name.ends_with("all") || name.ends_with("/rule"); }

class Scanner {
public:
  Scanner(bool webPage, Collector &collector)
      : collector(collector), cleaner(webPage), triggers(triggersOf(collector.context.rules)) {}

  void onLine(const RawLine &raw) { onCleanLine(cleaner.clean(raw), raw.ended); }

  void onPastedLine(const RawLine &raw) {
    const std::string_view line = cleaner.clean(raw);
    const Strings lines =
        inDelimitedBlock() || passing.isOpen() ? Strings() : linesRunTogetherIn(line);
    if (lines.empty())
      onCleanLine(line, raw.ended);
    for (const std::string &one : lines)
      onCleanLine(trim(one), raw.ended || &one != &lines.back());
  }

  void finish() {
    close(/*complete=*/false);
    envelope.finish(collector);
  }

private:
  void onCleanLine(std::string_view line, bool ended) {
    Marker marker = markerOf(line);
    const bool outside = marker.type == Type::None && !inDelimitedBlock() && !passing.isOpen();
    const bool stray = outside && !isPartOfWarning(line);
    const bool interesting = stray && triggers.noteworthy.matches(line);
    if (interesting) {
      line = cleaner.learnPrefix(line);
      marker = markerOf(line);
    }
    if (marker.type == Type::None && (interesting || envelope.inPremergeComment()))
      marker = envelope.renderedHeading(line, inDelimitedBlock(), collector.context.rules);
    lineEnded = ended;
    if (marker.type != Type::None && !isQuoted(marker) && !passing.holds(marker.type))
      onMarker(marker, line);
    else if (!line.empty() || block)
      onText(line, interesting);
    if (!in(Block::Kind::Test) && !passing.isOpen())
      collector.log.progress.read(line, marker.type);
    if (stray && !interesting && !block && !line.empty())
      preamble.add(line);
    else
      preamble.endParagraph();
  }

  bool in(Block::Kind kind) const { return block && block->kind == kind; }
  bool inDelimitedBlock() const { return block && block->kind != Block::Kind::Loose; }

  /// A test may itself run a build tool or print a code block.
  bool isQuoted(const Marker &marker) const {
    if (!in(Block::Kind::Test))
      return false;
    if (marker.type == Type::Fence)
      return !inComment;
    if (marker.type == Type::Edge || marker.type == Type::BuildStopped)
      return testRunsBuild;
    return marker.type == Type::MakeProgress || marker.type == Type::MakeError ||
           marker.type == Type::NinjaProgress || marker.type == Type::BuildNote ||
           marker.type == Type::LitGaveUp || marker.type == Type::LitCannotList;
  }

  void open(Block::Kind kind, std::string_view name) {
    block.emplace(kind, std::string(name));
    openedAfter = last;
    testRunsBuild = false;
  }

  void close(bool complete) {
    if (!block)
      return;
    block->complete |= complete;
    collector.addBlock(*block);
    block.reset();
  }

  void onMarker(const Marker &marker, std::string_view line) {
    if (marker.type == Type::Fence && fenceOpensBlock) {
      fenceOpensBlock = false;
      return;
    }
    if (marker.type == Type::LitCannotList)
      onFailedListing(marker.name, line);
    if (marker.type != Type::MakeProgress)
      endBlockAt(marker);
    if (marker.type != Type::Fence && marker.type != Type::Rule && marker.type != Type::Summary) {
      collector.log.recognised = true;
      preamble.endCommand();
    }
    envelope.onMarker(marker, collector);
    listCode = marker.type == Type::List ? marker.code : "";
    startBlockAt(marker, line);
    last = marker.type;
    sawTestStart |= last == Type::LitStart || last == Type::Result || last == Type::Banner ||
                    last == Type::Rule || last == Type::Summary;
    passing.onResult(marker.type == Type::Result && !isFailingCode(marker.code));
  }

  bool endsWithoutFailure(const Marker &marker) const {
    constexpr size_t headingLines = 2;
    // Ninja would have said FAILED: this command succeeded.
    if (in(Block::Kind::Loose))
      return openedAfter == Type::NinjaProgress && marker.type == Type::NinjaProgress;
    // A premerge comment names the output above Ninja's own line.
    return in(Block::Kind::Edge) && marker.type == Type::Edge && marker.name == block->name &&
           block->size() <= headingLines;
  }

  void endBlockAt(const Marker &marker) {
    const bool litStarts = marker.type == Type::LitStart || marker.type == Type::Result ||
                           marker.type == Type::Banner || marker.type == Type::List;
    if (in(Block::Kind::Loose) && marker.type == Type::MakeError && !isMakeGoal(marker.name))
      block->name = marker.name;
    if (in(Block::Kind::Edge) && litStarts) {
      collector.addUnexplained("the log does not show which test failed", block->name);
      block.reset();
    } else if (endsWithoutFailure(marker)) {
      block.reset();
    } else if (in(Block::Kind::Test)) {
      close(marker.type == Type::Rule ||
            (underSummary && (marker.type == Type::Fence || marker.type == Type::Summary)));
    } else {
      close(marker.type != Type::Step && (underSummary || marker.type != Type::Fence));
    }
    underSummary = underSummary && marker.type == Type::Edge;
  }

  void startBlockAt(const Marker &marker, std::string_view line) {
    switch (marker.type) {
    case Type::Result:
      if (isFailingCode(marker.code)) {
        result = {std::string(marker.name), std::string(marker.code)};
        collector.addListed(result.first, marker.code, !lineEnded && line.ends_with(marker.name));
      }
      break;
    case Type::Banner:
      open(Block::Kind::Test, marker.name);
      block->code = result.first == marker.name ? result.second : "";
      break;
    case Type::Edge:
      open(Block::Kind::Edge, marker.name);
      block->add(line);
      break;
    case Type::MakeError:
      if (isMakeGoal(marker.name))
        collector.addUnexplained(line);
      else
        collector.addFailedTarget(std::string(marker.name));
      break;
    case Type::Rule:
      if (!sawTestStart)
        collector.endHeadlessOutput(knownBefore);
      break;
    case Type::LitEnd:
      collector.endSummary();
      break;
    case Type::LitGaveUp:
      collector.addLitComplaint(line, marker.name);
      if (contains(line, "Traceback"))
        open(Block::Kind::LitTraceback, "");
      break;
    case Type::BuildStopped:
      collector.addUnexplained(line);
      break;
    case Type::Step:
    case Type::StepEnd:
      onStep(marker, line);
      break;
    case Type::Summary:
      onSummary(marker.name);
      break;
    default:
      break;
    }
  }

  /// The errors just above lit's warning are the program's.
  void onFailedListing(std::string_view program, std::string_view warning) {
    Block output(Block::Kind::Test);
    if (in(Block::Kind::Loose)) {
      for (const std::string &line : block->takeLines())
        output.add(line);
      block.reset();
    }
    output.add(warning);
    output.complete = lineEnded;
    collector.addFailedListing(programName(program), output);
  }

  void onStep(const Marker &marker, std::string_view line) {
    const bool failed =
        marker.type == Type::StepEnd ? marker.code != "0" : line.starts_with("Step");
    collector.endStep(marker.type == Type::StepEnd && !failed);
    if (failed) {
      collector.addUnexplained(line);
      reportTrouble(line);
    }
    if (marker.type == Type::Step)
      envelope.onStep(marker.name, failed, collector);
    inComment |= marker.type == Type::Step && failed;
  }

  void onSummary(std::string_view heading) {
    const auto failure = premergeFailureUnder(heading);
    if (!failure)
      return;
    inComment = underSummary = true;
    if (failure->test.empty())
      return;
    open(Block::Kind::Test, failure->test);
    block->note = failure->note;
    fenceOpensBlock = true;
  }

  void reportTrouble(std::string_view line) {
    if (troubleIn(line, collector.context.rules) == nullptr)
      return;
    Block trouble(Block::Kind::Loose);
    trouble.add(line);
    trouble.complete = true;
    collector.addBlock(trouble);
  }

  void onText(std::string_view line, bool interesting) {
    passing.onText(line);
    if (passing.isOpen())
      return;
    if (!listCode.empty() && contains(line, " :: ")) {
      if (isFailingCode(listCode))
        addListedTests(line);
      return;
    }
    listCode = "";
    if (fenceOpensBlock && block && !line.empty()) {
      if (const std::string_view note = premergeNote(line); !note.empty())
        block->note = note;
      fenceOpensBlock = line.starts_with("This test");
    }
    if (inDelimitedBlock() && block->kind == Block::Kind::Edge && line == "Sincerely,")
      close(/*complete=*/false);
    if (!inDelimitedBlock() && (interesting || envelope.wantsNextLine()))
      onNoteworthy(line);
    else if (in(Block::Kind::Edge) && contains(line, " :: "))
      envelope.read(line, collector);
    if (block) {
      block->add(line);
      block->endsMidLine = !lineEnded;
      noteBlockLine(line);
    }
  }

  /// A copy from a terminal may have spaces where its rows ended.
  void addListedTests(std::string_view line) {
    for (size_t gap = line.find("  "); gap != std::string_view::npos; gap = line.find("  ")) {
      if (!contains(line.substr(0, gap), " :: ") || !contains(line.substr(gap), " :: "))
        break;
      collector.addListed(std::string(line.substr(0, gap)), listCode, /*cut=*/false);
      line = trimLeft(line.substr(gap));
    }
    collector.addListed(std::string(line), listCode, !lineEnded);
  }

  void noteBlockLine(std::string_view line) {
    static const Regex exception(R"(^[\w.]+(?:Error|Exception|Exit)\b)");
    if (in(Block::Kind::Test))
      testRunsBuild |= line.starts_with("[1/") || line.starts_with("ninja: Entering");
    else if (block->mention || (in(Block::Kind::LitTraceback) && exception.matches(line)))
      close(/*complete=*/true);
  }

  void onNoteworthy(std::string_view line) {
    if (envelope.read(line, collector)) {
      reportTrouble(line);
      return;
    }
    if (block)
      return;
    if (triggers.startsFailure.matches(line)) {
      open(Block::Kind::Loose, "");
      preamble.handTo(*block, line);
      block->mention = onlyMentionsFailure(line);
    } else {
      reportTrouble(line);
    }
  }

  Collector &collector;
  LineCleaner cleaner;
  EnvelopeReader envelope;
  Triggers triggers;
  PassingOutput passing;
  Preamble preamble;
  size_t knownBefore = collector.count();

  std::optional<Block> block;
  Type last = Type::None;
  Type openedAfter = Type::None;
  /// The name and code of the last failing result line.
  std::pair<std::string, std::string> result;
  /// Inside one of lit's closing lists, the code of its tests.
  std::string_view listCode;
  bool lineEnded = true;
  bool testRunsBuild = false;
  bool sawTestStart = false;
  bool inComment = false;
  bool underSummary = false;
  bool fenceOpensBlock = false;
};

} // namespace

void scanText(const ByteSource &source, bool webPage, Collector &collector, bool pasted) {
  Scanner scanner(webPage, collector);
  const auto onLine = [&](const RawLine &line) {
    if (pasted)
      scanner.onPastedLine(line);
    else
      scanner.onLine(line);
  };
  if (forEachLine(source, onLine))
    collector.addNotice(
        fmt::format("Lines longer than {} MiB were cut to that length.", limits::lineLength >> 20));
  scanner.finish();
}

void scanTestOutput(const std::string &test, const std::string &code, std::string_view output,
                    Collector &collector, bool complete) {
  Block block(Block::Kind::Test, test);
  block.code = code;
  block.complete = complete;
  block.endsMidLine = !complete;
  LineCleaner cleaner;
  forEachLine(bytesOf(output), [&](const RawLine &line) { block.add(cleaner.clean(line)); });
  collector.addBlock(block);
}

} // namespace culprit
