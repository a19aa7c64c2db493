#include "Testing.h"
#include "culprit/support/Error.h"
#include "locate/MapArguments.h"
#include "locate/Mapper.h"
#include "sys/Process.h"

using namespace culprit;

namespace {

std::string inBackend(const std::string &name) { return "llvm/lib/Target/AMDGPU/" + name; }
std::string inTests(const std::string &name) { return "llvm/test/CodeGen/AMDGPU/" + name; }

/// A real repository in llvm-project's layout. Its first commit ties no test to a file.
class Checkout {
public:
  Checkout() {
    REQUIRE(run({.arguments = {"git", "init", "--quiet", root()}}).succeeded());
    write("llvm/CMakeLists.txt", "");
  }

  fs::path root() const { return folder.path() / "checkout"; }
  fs::path cache() const { return folder.path() / "cache"; }
  Repository repository() const { return Repository::open(root()); }
  void write(const std::string &path, const std::string &text) const {
    writeFile(root() / path, text);
  }

  std::string commit() const {
    const Repository git = repository();
    git.git({"add", "--all"});
    git.git({"-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c",
             "commit.gpgSign=false", "commit", "--quiet", "--allow-empty", "--message=Change"});
    return git.resolve("HEAD", "revision");
  }

  std::vector<TestMapping> map(const std::string &argument) const {
    return mapArguments({argument}, repository(), "", defaultRules(), cache());
  }

  /// The reasons for each file that is listed for the test.
  std::map<std::string, std::string> reasons(const std::string &test) const {
    std::map<std::string, std::string> found;
    for (const auto mappings = map(test); const auto &file : mappings.at(0).implementation)
      found[file.path] = file.why;
    return found;
  }

  std::vector<ImplementationFile> files(const Failure &failure) const {
    const Tree tree = {repository(), repository().resolve("HEAD", "revision")};
    return Mapper(defaultRules(), tree, cache()).map(subjectOf(failure, &tree, defaultRules()), 10);
  }

  std::map<std::string, std::string> reasons(const Failure &failure) const {
    std::map<std::string, std::string> found;
    for (const ImplementationFile &file : files(failure))
      found[file.path] = file.why;
    return found;
  }

  std::string best(const std::string &test) const {
    return map(test).at(0).implementation.at(0).path;
  }

private:
  TemporaryDirectory folder;
};

Strings testsOf(const std::vector<TestMapping> &mappings) {
  Strings tests;
  for (const TestMapping &mapping : mappings)
    tests.push_back(mapping.test);
  return tests;
}

Strings namesAt(const TestNames &names, Place place) {
  Strings found;
  for (const auto &[name, weight] : names.at(place))
    found.push_back(name);
  return found;
}

} // namespace

TEST_CASE("a test's names come from what it checks and calls") {
  const TestNames names = TestNames::of(LitTest::parse(
      "llvm/test/a.ll", R"(; RUN: llc -mattr=+xnack,-dpp %s | FileCheck -check-prefixes=GCN
; Make sure that stack_protector is left alone. NOTE: not_a_check
; GCN-LABEL: only_a_label:
; GCN-NEXT: v_mul_f32 [[SOME_REG:v[0-9]+]], my_helper, op_sel
; OTHER: unused_prefix
define float @my_helper(float %some_value) "amdgpu-ieee"="false" {
  %r = fneg float %some_value ; trailing_comment
  call void @llvm.amdgcn.s.sleep(i32 1)
})"));
  CHECK(namesAt(names, Place::Opcode) == Strings{"v_mul_f32"});
  CHECK(namesAt(names, Place::Check) == Strings{"op_sel"});
  CHECK(namesAt(names, Place::Input) == Strings{"amdgpu-ieee", "llvm.amdgcn.s.sleep"});
  CHECK(namesAt(names, Place::Operation) == Strings{"fneg"});
  CHECK(namesAt(names, Place::Feature) == Strings{"dpp", "xnack"});
}

TEST_CASE("a long generated test is sampled in step with none of its patterns") {
  for (const int instructions : {600, 1100, 2600}) {
    std::string text;
    for (int count = 0; count < instructions; ++count)
      text += "\ns_mov_b32 s0, s1\n// CHECK: encoding: [0x01]\n";
    CHECK(namesAt(TestNames::of(LitTest::parse("a.s", text)), Place::Opcode) ==
          Strings{"s_mov_b32"});
  }
}

TEST_CASE("a word that is shared by chance offers no file") {
  const Checkout checkout;
  checkout.write("llvm/lib/A/Chance.cpp", R"(int foo, stack_protector; auto text = "foo value";)");
  checkout.write("llvm/lib/A/Printer.cpp", R"(auto text = "ALL VALUES UNIFORM";)");
  checkout.write("llvm/test/Other/a.ll", "; RUN: opt %s\n; The stack_protector stays.\n"
                                         "; CHECK: foo value\n; CHECK: ALL VALUES UNIFORM\n");
  checkout.commit();
  const auto reasons = checkout.reasons("llvm/test/Other/a.ll");
  REQUIRE(reasons.size() == 1);
  CHECK(reasons.at("llvm/lib/A/Printer.cpp") ==
        "it prints 'ALL VALUES UNIFORM', which the test expects");
}

TEST_CASE("a test that names no pass leads through its opcodes, intrinsics and features") {
  const Checkout checkout;
  checkout.write(inBackend("VOP3Instructions.td"), "defm V_PERM_B32 : VOP3Inst;");
  checkout.write(inBackend("SOPInstructions.td"), "def S_ENDPGM : SOPP;");
  checkout.write(inBackend("Lowering.cpp"), "case Intrinsic::amdgcn_perm:");
  checkout.write(inBackend("AMDGPU.td"), R"(def F : SubtargetFeature<"fast-perm", "FastPerm">;)");
  checkout.write(inBackend("Folding.cpp"), "bool fold = ST.hasFastPerm();");
  checkout.write("llvm/lib/Target/X86/X86InstrInfo.td", "def V_PERM_B32 : Inst;");
  const std::string ending = "; RUN: llc -mtriple=amdgcn %s\n; CHECK: s_endpgm\n";
  for (char name = 'a'; name <= 'z'; ++name)
    checkout.write(inTests(name + std::string(".ll")), ending);
  checkout.write(inTests("new.ll"), ending + "; RUN: llc -mattr=+fast-perm %s\n"
                                             "; CHECK: v_perm_b32_e64 v0\n"
                                             "declare i32 @llvm.amdgcn.perm.i32(i32)\n");
  checkout.commit();
  auto reasons = checkout.reasons(inTests("new.ll"));
  // Every test beside it ends with s_endpgm, and X86 is another back end.
  CHECK_FALSE(reasons.contains(inBackend("SOPInstructions.td")));
  CHECK_FALSE(reasons.contains("llvm/lib/Target/X86/X86InstrInfo.td"));
  CHECK(contains(reasons[inBackend("VOP3Instructions.td")], "'v_perm_b32'"));
  CHECK(contains(reasons[inBackend("Lowering.cpp")], "'llvm.amdgcn.perm'"));
  CHECK(contains(reasons[inBackend("Folding.cpp")], "the feature 'fast-perm'"));
}

TEST_CASE("a processor leads to its scheduling model, and a diagnostic to what reports it") {
  const Checkout checkout;
  checkout.write("llvm/lib/Target/X86/X86.td",
                 R"(def : ProcModel<"slm", SLMModel, []>; def : HaswellProc<"hsw">;)");
  checkout.write("llvm/lib/Target/X86/X86SchedCore.td", "def HaswellModel : SchedMachineModel;");
  checkout.write("llvm/test/tools/llvm-mca/X86/c.s", "# RUN: llvm-mca -mcpu=hsw %s\n");
  checkout.write("llvm/lib/Target/X86/X86ScheduleAtom.td", "def SLMModel : SchedMachineModel;");
  checkout.write("llvm/test/tools/llvm-mca/X86/a.s", "# RUN: llvm-mca -mcpu=slm %s\n");
  checkout.write("clang/include/clang/Basic/DiagnosticSemaKinds.td",
                 R"(def warn_idle : Warning<"%select{label|variable}0 %1 is " "never used">;
def warn_other : Warning<"variable %0 is used twice">;)");
  checkout.write("clang/lib/Sema/One.cpp", "Diag(Loc, diag::warn_idle);");
  checkout.write("clang/lib/Sema/Two.cpp", "Diag(Loc, diag::warn_other);");
  checkout.write("clang/test/Misc/b.c",
                 "// RUN: %clang_cc1 -verify %s\n"
                 "int x; // expected-warning {{variable 'x' is never used}}");
  checkout.commit();
  CHECK(checkout.reasons("a.s")["llvm/lib/Target/X86/X86ScheduleAtom.td"] ==
        "it is the scheduling model of slm");
  CHECK(checkout.best("c.s") == "llvm/lib/Target/X86/X86SchedCore.td");
  const auto reasons = checkout.reasons("b.c");
  REQUIRE(reasons.size() == 1);
  CHECK(reasons.at("clang/lib/Sema/One.cpp") == "it reports warn_idle, which the test expects");
}

TEST_CASE(
    "an instruction that appeared leads through its TableGen name to the code that makes it") {
  const Checkout checkout;
  const std::string x86 = "llvm/lib/Target/X86/";
  checkout.write(x86 + "X86InstrSSE.td", "defm SHUFFLE : Binary<0x00,\n    \"pshufb\", VR128>;\n");
  checkout.write(x86 + "Maker.cpp", "BuildMI(MBB, I, DL, TII->get(X86::SHUFFLErr));");
  checkout.write(x86 + "Reader.cpp", "case X86::SHUFFLErr: return Opc == X86::SHUFFLErm;");
  const std::string test = "llvm/test/CodeGen/X86/a.ll";
  checkout.write(test, "; RUN: llc %s | FileCheck %s\n; CHECK-NEXT: vpor %xmm0, %xmm1\n");
  checkout.commit();
  Failure failure = {.kind = FailureKind::FileCheck,
                     .test = test,
                     .line = 2,
                     .expected = "; CHECK-NEXT: vpor %xmm0, %xmm1",
                     .actual = "\tvpshufb\t%xmm0, %xmm1"};
  auto reasons = checkout.reasons(failure);
  CHECK(reasons[x86 + "Maker.cpp"] == "it makes 'vpshufb', which appeared in the output");
  CHECK_FALSE(reasons.contains(x86 + "Reader.cpp"));
  failure.actual = "\tvpor\t%xmm1, %xmm0";
  CHECK_FALSE(checkout.reasons(failure).contains(x86 + "Maker.cpp"));
}

TEST_CASE("another mnemonic and another instruction lead to different code") {
  const Checkout checkout;
  const std::string equivalents = "llvm/lib/Target/X86/X86InstrInfo.cpp";
  const std::string combiner = "llvm/lib/CodeGen/SelectionDAG/DAGCombiner.cpp";
  const std::string test = "llvm/test/CodeGen/X86/a.ll";
  const std::string check = "; CHECK-NEXT: por %xmm0, %xmm1";
  checkout.write(equivalents, "");
  checkout.write(combiner, "");
  checkout.write(test, "; RUN: llc %s | FileCheck %s\n" + check);
  checkout.commit();
  const auto scoresWith = [&](const char *actual) {
    std::map<std::string, double> scores;
    for (const ImplementationFile &file : checkout.files(
             {.kind = FailureKind::FileCheck, .test = test, .expected = check, .actual = actual}))
      scores[file.path] = file.score;
    return scores;
  };
  auto operand = scoresWith("\tpor\t%xmm2, %xmm1");
  auto mnemonic = scoresWith("\torps\t%xmm0, %xmm1");
  auto instruction = scoresWith("\tpshufd\t$1, %xmm0, %xmm1");
  CHECK(mnemonic[equivalents] > operand[equivalents]);
  CHECK(mnemonic[combiner] == operand[combiner]);
  CHECK(instruction[equivalents] == operand[equivalents]);
  CHECK(instruction[combiner] > operand[combiner]);
}

TEST_CASE("the comments of the function that failed weigh more than the test's others") {
  const Checkout checkout;
  checkout.write(inBackend("One.cpp"), "// A dormant waterfall.\n");
  checkout.write(inBackend("Two.cpp"), "// A lopsided swizzle.\n");
  checkout.write(inTests("a.ll"), R"(; RUN: llc %s | FileCheck %s
; The dormant waterfall stays.
; CHECK: 1
define void @f() {
}
; The lopsided swizzle goes.
; CHECK: 2
define void @g() {
})");
  checkout.commit();
  for (const auto &[expected, file] :
       {std::pair("; CHECK: 1", "One.cpp"), {"; CHECK: 2", "Two.cpp"}}) {
    const Failure failure = {
        .kind = FailureKind::FileCheck, .test = inTests("a.ll"), .expected = expected};
    CHECK(checkout.files(failure).at(0).path == inBackend(file));
  }
}

TEST_CASE("a file about a narrow topic comes after other code unless the test touches that topic") {
  const Checkout checkout;
  for (const char *name : {"SIFrameLowering.cpp", "SIPlain.cpp"})
    checkout.write(inBackend(name), "case Intrinsic::amdgcn_ds_swizzle:");
  for (const auto &[code, file] :
       {std::pair("", "SIPlain.cpp"), {"  %p = alloca i32\n", "SIFrameLowering.cpp"}}) {
    checkout.write(inTests("a.ll"),
                   std::string("; RUN: llc %s\ndeclare void @llvm.amdgcn.ds.swizzle()\n") + code);
    checkout.commit();
    CHECK(checkout.best("a.ll") == inBackend(file));
  }
}

TEST_CASE("the names of the function that failed weigh more than the test's others") {
  Subject subject = {LitTest::parse("llvm/test/a.ll", R"(; RUN: opt %s | FileCheck %s
define i8 @first(i8 %x) {
  %a = udiv i8 %x, 3
  %b = udiv i8 %a, 3
}
; CHECK: lshr
define i8 @second(i8 %x) {
  %a = ashr i8 %x, 3
})")};
  const auto operations = [&] { return namesOf(subject).at(Place::Operation); };
  CHECK(operations().at("udiv") > operations().at("ashr"));
  subject.failure = {.kind = FailureKind::FileCheck, .line = 6, .expected = "; CHECK: lshr"};
  CHECK(operations().at("udiv") < operations().at("ashr"));
}

TEST_CASE("the code of the function that failed picks components, and its comments do not") {
  const Checkout checkout;
  const std::string legalizer = "llvm/lib/CodeGen/SelectionDAG/LegalizeVectorTypes.cpp";
  checkout.write(legalizer, "");
  checkout.write(inTests("a.ll"), R"(; RUN: llc %s | FileCheck %s
; Unlike <3 x i32>, this is legal.
; CHECK: first
define void @even(<4 x i32> %x) {
}
; CHECK: second
define void @odd(<3 x i32> %x) {
})");
  checkout.commit();
  const auto reasonFor = [&](const char *expected) {
    return checkout.reasons(Failure{
        .kind = FailureKind::FileCheck, .test = inTests("a.ll"), .expected = expected})[legalizer];
  };
  CHECK(contains(reasonFor("; CHECK: second"), "vectors with an odd length"));
  CHECK_FALSE(contains(reasonFor("; CHECK: first"), "vectors with an odd length"));
}

TEST_CASE("the words of the failing function and of the output choose among a back end's files") {
  const Checkout checkout;
  checkout.write(inBackend("One.cpp"), "// Orders each release fence.\n");
  checkout.write(inBackend("Two.cpp"), "// Reserves the scratch offset.\n");
  checkout.write(inTests("a.ll"), R"(; RUN: llc %s | FileCheck %s
; CHECK: 1
define void @f() {
  fence release
}
; CHECK: 2
define void @g() {
})");
  checkout.commit();
  Failure failure = {
      .kind = FailureKind::FileCheck, .test = inTests("a.ll"), .expected = "; CHECK: 1"};
  using Reasons = std::map<std::string, std::string>;
  CHECK(checkout.reasons(failure) ==
        Reasons{{inBackend("One.cpp"), "it shares 'release' and 'fence' with the test's input"}});
  failure.expected = "; CHECK: 2";
  failure.actual = "scratch 4, offset 8";
  CHECK(checkout.reasons(failure) ==
        Reasons{{inBackend("Two.cpp"),
                 "it shares 'scratch' and 'offset' with the test's failing line"}});
}

TEST_CASE("a node that cannot be selected leads to the back end that the crash names") {
  const Checkout checkout;
  const std::string other = "llvm/lib/Target/PowerPC/PPCISelLowering.cpp";
  for (const std::string &path : {inBackend("SIISelLowering.cpp"), other})
    checkout.write(path, "case ISD::FP_TO_SINT_SAT:");
  checkout.commit();
  const Failure bare = {.kind = FailureKind::Crash,
                        .message = "Cannot select: t2: i16 = fp_to_sint_sat t1"};
  std::vector<Failure> failures(5, bare);
  failures[0].pass = "AMDGPU DAG->DAG Pattern Instruction Selection";
  failures[1].command = "llc -mtriple=amdgcn-amd-amdhsa a.ll";
  failures[2].message += ", AMDGPUISD::CLAMP t0";
  failures[3].message = "Cannot select: intrinsic %llvm.amdgcn.perm";
  failures[4].frames = {{"AMDGPUDAGToDAGISel::Select(llvm::SDNode*)"}};
  for (Failure &failure : failures) {
    failure.signature.add("message", failure.message);
    const auto reasons = checkout.reasons(failure);
    CHECK(reasons.contains(inBackend("SIISelLowering.cpp")));
    CHECK_FALSE(reasons.contains(other));
  }
}

TEST_CASE("code that the test's commands do not run comes after code that they do") {
  const Checkout checkout;
  const std::string dag = "llvm/lib/CodeGen/SelectionDAG/One.cpp";
  const std::string global = "llvm/lib/CodeGen/GlobalISel/Two.cpp";
  const std::string pass = "llvm/lib/Transforms/Scalar/Three.cpp";
  for (const std::string &path : {dag, global, pass})
    checkout.write(path, "case Intrinsic::vector_reverse:");
  checkout.commit();
  for (const auto &[command, file] :
       {std::pair("llc", dag), {"llc -global-isel", global}, {"opt -S", pass}}) {
    checkout.write("llvm/test/Other/a.ll",
                   std::string("; RUN: ") + command + " %s\ndeclare void @llvm.vector.reverse()\n");
    checkout.commit();
    CHECK(checkout.best("a.ll") == file);
  }
}

TEST_CASE("a pass that the test does not run comes after code that any pass may call") {
  const Checkout checkout;
  const std::string uses = "\ncase AMDGPU::S_LOAD_DWORD:";
  checkout.write(inBackend("Clauses.cpp"), "INITIALIZE_PASS(C, \"clauses\", \"\", 0, 0)" + uses);
  checkout.write(inBackend("Helper.cpp"), uses);
  checkout.commit();
  for (const auto &[options, file] : {std::pair("-run-pass=other", "Helper.cpp"),
                                      {"-passes=other", "Helper.cpp"},
                                      {"-run-pass=clauses", "Clauses.cpp"}}) {
    checkout.write(inTests("a.mir"),
                   std::string("# RUN: llc ") + options + " %s\n# CHECK: S_LOAD_DWORD\n");
    checkout.commit();
    CHECK(checkout.best("a.mir") == inBackend(file));
  }
}

TEST_CASE("code that is deep on a crash's stack is not doubted, since it did run") {
  const Checkout checkout;
  const std::string inner = "llvm/lib/Analysis/Inner.cpp";
  const std::string plain = "llvm/lib/Analysis/Plain.cpp";
  const Strings unexpected = {"llvm/lib/Analysis/COFFNames.cpp", "llvm/lib/CodeGen/Types.cpp",
                              "llvm/lib/Transforms/Scalar/Hoist.cpp"};
  for (const std::string &path : {inner, plain, unexpected[0], unexpected[1]})
    checkout.write(path, "");
  checkout.write(unexpected[2], R"(INITIALIZE_PASS(Hoist, "hoist", "", false, false))");
  checkout.write("llvm/test/Other/a.ll", "; RUN: opt -passes=other %s\n");
  checkout.commit();
  const auto scoreOf = [&](const std::string &caller) {
    const auto files =
        checkout.files({.kind = FailureKind::Crash,
                        .test = "llvm/test/Other/a.ll",
                        .frames = {{.function = "f", .file = inner}, {"g", inner}, {"h", caller}}});
    const auto found = std::ranges::find(files, caller, &ImplementationFile::path);
    return found == files.end() ? 0 : found->score;
  };
  REQUIRE(scoreOf(plain) > 0);
  for (const std::string &path : unexpected)
    CHECK(scoreOf(path) >= scoreOf(plain));
}

TEST_CASE("the one pass that a test runs is among the first three files") {
  const auto named = [](std::string_view name) {
    return &*std::ranges::find(allSignals(), name, &Signal::name);
  };
  EvidenceByFile evidence = {{"Pass.cpp", {{named("passes"), 7, "it is the pass"}}}};
  for (char name = 'a'; name <= 'h'; ++name)
    evidence[std::string(1, name)] = {{named("components"), 20, "it is a hook"}};
  CHECK(bestFiles(evidence, 5).at(2).path == "Pass.cpp");
}

TEST_CASE("a pass leads to what it includes, and a test's comments choose among such files") {
  const Checkout checkout;
  const std::string analyses = "llvm/lib/Analysis/";
  checkout.write("llvm/lib/Transforms/Scalar/Hoist.cpp", R"(#include "llvm/Analysis/Aliases.h"
#include "llvm/Analysis/Bounds.h"
#define DEBUG_TYPE "hoist"
INITIALIZE_PASS(Hoist, DEBUG_TYPE, "", false, false))");
  checkout.write(analyses + "Aliases.cpp", "// Volatile stores clobber everything.\n");
  checkout.write(analyses + "Bounds.cpp", "// A wrapping counter has no trip limit.\n");
  checkout.write(analyses + "Unused.cpp", "// A wrapping counter has no trip limit.\n");
  for (char name = 'a'; name <= 'z'; ++name)
    checkout.write(analyses + name + ".cpp", "");
  checkout.write("llvm/test/Other/a.ll", "; RUN: opt -passes=hoist %s\n; The counters wrap, so "
                                         "their trip limits are unknown.\n");
  checkout.commit();
  const auto files = checkout.map("a.ll").at(0).implementation;
  REQUIRE(files.size() >= 2);
  CHECK(baseName(files[0].path) == "Hoist.cpp");
  CHECK(files[1].path == analyses + "Bounds.cpp");
  CHECK(contains(files[1].why, "Hoist.cpp uses it"));
  CHECK(contains(files[1].why, "'trip limits'"));
  CHECK_FALSE(checkout.reasons("a.ll").contains(analyses + "Unused.cpp"));
}

TEST_CASE("map takes a source file, a folder or the end of a path") {
  const Checkout checkout;
  const std::string first = inTests("first.mir");
  const std::string second = inTests("second.mir");
  const std::string namesake = "llvm/test/Other/first.mir";
  checkout.write(inBackend("Shrink.cpp"), "#define DEBUG_TYPE \"si-shrink\"\n");
  checkout.write("llvm/lib/A/Untested.cpp", "");
  checkout.write(first, "# RUN: llc -run-pass=si-shrink %s\n");
  checkout.write(second, "# RUN: llc -run-pass=none %s\n");
  checkout.write(namesake, "# RUN: llc %s\n");
  checkout.write(inTests("lit.local.cfg"), "");
  checkout.write(inTests("Inputs/data.ll"), "");
  checkout.commit();

  for (const std::string &source :
       {inBackend("Shrink.cpp"), std::string("Shrink.cpp"), inBackend("")}) {
    const TestMapping mapping = checkout.map(source).at(0);
    CHECK(isUnder(inBackend("Shrink.cpp"), mapping.source));
    REQUIRE(mapping.coveredBy.size() == 1);
    CHECK(mapping.coveredBy[0].path == first);
    CHECK(contains(mapping.coveredBy[0].why, "'si-shrink'"));
  }
  CHECK(checkout.map("Untested.cpp").at(0).coveredBy.empty());
  for (const char *folder : {"llvm/test/CodeGen/", "CodeGen/AMDGPU", "LLVM :: CodeGen/AMDGPU"})
    CHECK(testsOf(checkout.map(folder)) == Strings{first, second});
  CHECK(testsOf(checkout.map("second")) == Strings{second});
  CHECK(testsOf(checkout.map("first.mir")) == Strings{first, namesake});
  CHECK(testsOf(checkout.map("Other/first.mir")) == Strings{namesake});
  CHECK_THROWS_WITH_AS(checkout.map("irst.mir"), doctest::Contains("has no test"), Error);
  CHECK_THROWS_WITH_AS(checkout.map("AMDGPU"), doctest::Contains("could mean 2 paths"), Error);
  CHECK_THROWS_WITH_AS(checkout.map(inTests("Inputs")), doctest::Contains("no lit test"), Error);
}

TEST_CASE("history ends at the given commit, and outlives a cache that was cut short") {
  const Checkout checkout;
  checkout.commit();
  Strings commits;
  for (const char *source : {"llvm/lib/A/Early.cpp", "llvm/lib/A/Late.cpp"}) {
    checkout.write(source, "");
    checkout.write("llvm/test/Other/a.ll", std::string("; RUN: opt %s\n; ") + source);
    commits.push_back(checkout.commit());
  }
  const auto sourcesUpTo = [&](const std::string &commit) {
    constexpr double patience = 600;
    ChangeLog log(checkout.repository(), checkout.cache());
    Strings sources;
    for (const ChangeLog::Commit *logged : log.upTo(commit, patience))
      for (const ChangeLog::PathId id : logged->sources)
        sources.emplace_back(baseName(log.paths()[id]));
    return sources;
  };
  CHECK(sourcesUpTo(commits[1]) == Strings{"Late.cpp", "Early.cpp"});
  CHECK(sourcesUpTo(commits[0]) == Strings{"Early.cpp"});
  const fs::path file = *fs::directory_iterator(checkout.cache());
  fs::resize_file(file, readFile(file).value_or("").find("Early.cpp"));
  CHECK(sourcesUpTo(commits[1]) == Strings{"Late.cpp", "Early.cpp"});
}

TEST_CASE("an index that is made from an older one finds what a fresh one does") {
  const Checkout checkout;
  for (const std::string name : {"B", "C", "D"})
    checkout.write("llvm/lib/A/" + name + ".cpp", "int shared, only" + name + ";");
  const SourceIndex older({checkout.repository(), checkout.commit()}, {"llvm"}, {});
  checkout.write("llvm/lib/A/A.cpp", "int shared;");
  checkout.write("llvm/lib/A/C.cpp", "int edited;");
  const SourceIndex newer({checkout.repository(), checkout.commit()}, {"llvm"}, {}, &older);
  CHECK(newer.filesWith(Role::Mention, "shared") ==
        Strings{"llvm/lib/A/A.cpp", "llvm/lib/A/B.cpp", "llvm/lib/A/D.cpp"});
  CHECK(newer.filesWith(Role::Mention, "onlyD") == Strings{"llvm/lib/A/D.cpp"});
  CHECK(newer.filesWith(Role::Mention, "edited") == Strings{"llvm/lib/A/C.cpp"});
  CHECK(newer.filesWith(Role::Mention, "onlyC").empty());
}

TEST_CASE("a file that the log's other failures point to comes before its equal") {
  const Checkout checkout;
  checkout.write(inBackend("One.cpp"), "case Intrinsic::amdgcn_ds_swizzle:");
  checkout.write(inBackend("Two.cpp"), "case Intrinsic::amdgcn_ds_swizzle:\n"
                                       "case Intrinsic::amdgcn_s_sleep:");
  checkout.write(inTests("a.ll"), "; RUN: llc %s\ndeclare void @llvm.amdgcn.ds.swizzle()\n");
  checkout.write(inTests("b.ll"), "; RUN: llc %s\ndeclare void @llvm.amdgcn.s.sleep()\n");
  const Tree tree = {checkout.repository(), checkout.commit()};
  Mapper mapper(defaultRules(), tree, checkout.cache());
  const auto subjectFor = [&](const std::string &name) {
    return Subject{LitTest::parse(inTests(name), tree.read(inTests(name)).value())};
  };
  Subject subject = subjectFor("a.ll");
  CHECK(mapper.map(subject, 5).at(0).path == inBackend("One.cpp"));
  subject.otherFailures = {chancesOf(mapper.evidenceFor(subjectFor("b.ll")))};
  const ImplementationFile best = mapper.map(subject, 5).at(0);
  CHECK(best.path == inBackend("Two.cpp"));
  CHECK(contains(best.why, "the log's other failures point to it"));
}

TEST_CASE("a header, another tool and a hook that llc never calls come after other code") {
  const std::string plain = "llvm/lib/Target/AMDGPU/Last.cpp";
  for (const std::string &doubted : {inBackend("First.h"), inBackend("First.def"),
                                     inBackend("AMDGPUInstCombineIntrinsic.cpp")}) {
    const Checkout checkout;
    for (const std::string &path : {doubted, plain})
      checkout.write(path, "case Intrinsic::amdgcn_ds_swizzle:");
    checkout.write(inTests("a.ll"), "; RUN: llc %s\ndeclare void @llvm.amdgcn.ds.swizzle()\n");
    checkout.commit();
    CHECK(checkout.best("a.ll") == plain);
  }
  const Checkout checkout;
  for (const char *path : {"llvm/tools/llvm-cov/A.cpp", "llvm/tools/llvm-readobj/B.cpp"})
    checkout.write(path, R"(OS << "section_header_count";)");
  checkout.write("llvm/test/Object/a.test",
                 "RUN: llvm-readelf %s | FileCheck %s\nCHECK: section_header_count\n");
  checkout.commit();
  CHECK(checkout.best("a.test") == "llvm/tools/llvm-readobj/B.cpp");
}

TEST_CASE("words that many files have are no reason to list one") {
  const Checkout checkout;
  for (const char *name : {"One.cpp", "Two.cpp", "Three.cpp"})
    checkout.write(inBackend(name), "// Else return.");
  checkout.write(inBackend("Four.cpp"), "// A dormant waterfall.");
  checkout.write(inTests("a.ll"), "; RUN: llc %s\n; Else return a dormant waterfall.\n");
  checkout.commit();
  const auto reasons = checkout.reasons("a.ll");
  CHECK(reasons.size() == 1);
  CHECK(reasons.contains(inBackend("Four.cpp")));
}
