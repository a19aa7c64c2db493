#include "run/CompilerLine.h"

#include "sys/Files.h"
#include "text/Regex.h"
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace culprit {
namespace {

Strings withResponseFiles(const Strings &arguments) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  llvm::cl::ExpandResponseFiles(saver, llvm::cl::TokenizeGNUCommandLine, words);
  return {words.begin(), words.end()};
}

bool takesValue(const std::string &option, bool ofClang) {
  static const Regex clangs(
      R"(^-(?:-?o|[xIDULlTuzF]|M[FTQJ]|X\S+|mllvm|target|arch|-?sysroot|include(?:-pch)?|imacros|)"
      R"(i(?:system|quote|dirafter|sysroot)|main-file-name|dependency-file|mlink-\S+)$)");
  static const Regex llvms("^--?(?:o|filetype)$");
  return (ofClang ? clangs : llvms).matches(option);
}

bool isLeftOut(const std::string &option, bool ofClang) {
  static const Regex clangs(
      R"(^-(?:-?o(?:=.*)?|[cS]|M[DPFTQJ].*|MMD|dependency-file|emit-(?:obj|llvm|llvm-bc)|)"
      R"([lL].*|W[lp],.*|Xlinker|shared|static|-?save-temps.*)$)");
  static const Regex llvms("^--?(?:o(?:=.*)?|S|filetype(?:=.*)?|disable-output)$");
  return option == "-" || (ofClang ? clangs : llvms).matches(option);
}

} // namespace

bool isCompilerName(std::string_view name) {
  static const Regex compiler(R"(^(?:clang(?:\+\+)?(?:-\d+)?|opt|llc)$)");
  return compiler.matches(name);
}

CompilerLine::CompilerLine(const std::string &tool, const Strings &arguments)
    : isClang(tool.starts_with("clang")), words(withResponseFiles(arguments)) {
  static const Regex isSource(R"(\.(?:[cCm]|cc|cpp|cxx|c\+\+|mm|cu|cui|hipi?|cl|ii?|ll|bc)$)");
  bool namesLanguage = false;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string &word = words[index];
    if (!word.starts_with('-') && fs::is_regular_file(word)) {
      if (!isClang || isSource.matches(word) || namesLanguage)
        sources.push_back(index);
      else
        hasObjects = true;
      continue;
    }
    Strings option = {word};
    if (index + 1 < words.size() && takesValue(word, isClang))
      option.push_back(words[++index]);
    if (!isLeftOut(word, isClang))
      append(options, option);
    if (word.starts_with("-x"))
      namesLanguage = !option.back().ends_with("none");
  }
}

std::string CompilerLine::valueOf(std::string_view option) const {
  const auto found = std::find(words.rbegin(), words.rend(), option);
  return found == words.rend() || found == words.rbegin() ? "" : *std::prev(found);
}

bool CompilerLine::links() const {
  return isClang && (hasObjects || !sources.empty()) &&
         std::ranges::none_of(Strings{"-c", "-S", "-E", "-M", "-MM", "-cc1", "-fsyntax-only"},
                              [&](auto &option) { return has(option); });
}

std::string CompilerLine::outputFor(const std::string &source) const {
  if (const std::string named = valueOf("-o"); !named.empty())
    return named == "-" || named.starts_with("/dev/") ? "" : named;
  const bool isJoined =
      std::ranges::any_of(words, [](auto &word) { return word.starts_with("-o"); });
  if (!isClang || isJoined || has("-emit-llvm") || has("-cc1") || !(has("-c") || has("-S")))
    return "";
  return std::string(stem(source)) + (has("-S") ? ".s" : ".o");
}

} // namespace culprit
