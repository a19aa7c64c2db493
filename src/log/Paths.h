#pragma once

#include "rules/Rules.h"

namespace culprit {

/// What every part of the log reader may consult.
struct LogContext {
  const Rules &rules;
  std::string sourceRoot;
};

/// A bot's path as a path in the repository. Empty where it does not seem to be in one.
std::string pathInRepository(std::string_view path, const LogContext &context);
/// The same, or else the path as it is, with forward slashes.
std::string bestPath(std::string_view path, const LogContext &context);

/// "LLVM :: a/b.ll" for "llvm/test/a/b.ll"; empty outside the known suites.
std::string testNameOf(std::string_view path, const Rules &rules);
/// "LLVM :: a/b.ll" for JUnit's "LLVM.a/b.ll".
std::string testNameFromJUnit(std::string_view name);
/// JUnit's names lose the dots of folders. This restores them from a path in `output`.
std::string restoreDots(const std::string &test, const Strings &output);

/// `text` without what differs between bots: folders, addresses, spacing and kinds of quote.
std::string stableText(std::string_view text);
/// The same, and without the values of numbers.
std::string stableShape(std::string_view text);
/// A function's or symbol's qualified name, without its return type, templates and parameters.
std::string qualifiedName(std::string_view symbol);

} // namespace culprit
