// A file about one narrow topic shares register names and instructions with many tests that never
// touch that topic.

#include "locate/signals/Signals.h"

namespace culprit {
namespace {

struct SideTopic {
  /// Of paths.
  Regex files;
  /// Of the test's path, commands, failure and code.
  Regex touchedBy;
};

const std::vector<SideTopic> &sideTopics() {
  static const std::vector<SideTopic> topics = {
      {Regex("FrameLowering"),
       Regex(R"((?i)alloca|stack|frame|spill|prolog|epilog|cfi|\b[er]?sp\b|\bunwind|shrink|)"
             "personality|csr|save|scratch")},
      {Regex("CallingConv"), Regex(R"(^\S*(?:call|cc\b|conv|arg|abi|ret|param|csr)|\b\w+cc )")},
      {Regex(R"(Target/\w+/\w*Sched\w*\.td)"), Regex("(?i)sched|mca|exegesis|latenc")},
      {Regex("/AMDGPU/(?:R600|R700|Evergreen|Cayman)"), Regex("r600")},
      {Regex("/X86/.*(?:MMX|3DNow)"), Regex(R"((?i)mmx|3dnow|\bmm\d|<1 x i64>)")},
      {Regex("/X86/.*AVX512"), Regex(R"((?i)avx-?512|avx10|skx|kn[lm]|zmm|lake|rapids|-v4|znver)")},
      {Regex("COFF|/Win(?:EH|Exception)|CodeView"),
       Regex("(?i)coff|win|msvc|mingw|uefi|pdb|codeview|llvm-(?:ml|lib|rc|cvtres|dlltool)")},
      {Regex("MachO|Darwin"), Regex("(?i)mach-?o|darwin|apple|ios|dsym|dylib|otool|lipo")},
      {Regex("/AsmParser/LL"), Regex(R"(^\S*/(?:Assembler|Bitcode|Feature|Verifier)/|llvm-as)")},
      {Regex("InstCombineCompares"), Regex(R"(\b[if]cmp\b)")},
      {Regex("InstCombineSelect"), Regex(R"(\bselect\b)")},
      {Regex("InstCombineCalls|SimplifyLibCalls"), Regex(R"(\b(?:call|invoke)\b)")},
  };
  return topics;
}

} // namespace

void doubtSideTopics(Mapping &mapping) {
  // Another project's tools may choose a target or a format that their commands do not spell out.
  if (!isUnder(mapping.subject.test.path, "llvm"))
    return;
  const std::string text = textForComponents(mapping.subject) + "\n" + mapping.input;
  for (const SideTopic &topic : sideTopics())
    if (!topic.touchedBy.matches(text))
      for (auto &[path, evidence] : mapping.evidence)
        if (topic.files.matches(path) && !mapping.surelyRuns(path))
          evidence.push_back({mapping.signal, -1});
}

} // namespace culprit
