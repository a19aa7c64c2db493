#include "check/ChangeWords.h"
#include "Testing.h"

using namespace culprit;

namespace {

void addOrdinaryTests(ChangeWords &words) {
  for (int number = 0; number < 40; ++number)
    words.addTest("test/t" + std::to_string(number) + ".ll", "define void @f() { ret void }");
}

} // namespace

TEST_CASE("tests are ordered by the rare words that they share with the changed lines") {
  ChangeWords words;
  words.addEdit("case Intrinsic::amdgcn_ds_bpermute:\nold();\n",
                "case Intrinsic::amdgcn_ds_bpermute:\n(void)foldPtrDiff();\n");
  addOrdinaryTests(words);
  words.addTest("test/beside.ll", "call void @llvm.amdgcn.ds.swizzle()");
  words.addTest("test/text.ll", "CHECK: OpPtrDiff");
  words.addTest("test/ptr_diff.ll", "CHECK: OpPtrDiff");
  words.addTest("test/unrelated.ll", "call void @llvm.memcpy()");
  CHECK(words.bestTests(10) == Strings{"test/ptr_diff.ll", "test/text.ll", "test/beside.ll"});
  CHECK(words.bestTests(1) == Strings{"test/ptr_diff.ll"});
}

TEST_CASE("a commit's subject leads to tests, and a short test goes before a long one") {
  ChangeWords words;
  words.addEdit("return 1;\n", "return 2;\n");
  words.addSubject("Fix the alignment of memmove");
  addOrdinaryTests(words);
  words.addTest("test/long.ll", "memmove memcpy memset trap assume expect lifetime");
  words.addTest("test/short.ll", "memmove");
  CHECK(words.bestTests(10) == Strings{"test/short.ll", "test/long.ll"});
}

TEST_CASE("a single capital belongs to the word after it too") {
  ChangeWords words;
  words.addEdit("", "return BFloat16;\n");
  addOrdinaryTests(words);
  words.addTest("test/dot.ll", "declare bfloat @dot()");
  CHECK(words.bestTests(10) == Strings{"test/dot.ll"});
}
