#include "log/Cases.h"

using namespace culprit;

TEST_CASE("one crash has one signature, whoever printed its stack") {
  for (const char *trace : {
           "#0  llvm::LaneMask::countActive (this=0x0) at LaneMask.cpp:40\n"
           "#1  0x00007ffff21a5b10 in llvm::sink (F=...) at Sink.cpp:9\n",
           "#0  0x00007f10231c04a3 _ZN4llvm8LaneMask11countActiveEv (libLLVM.so.21 + 0x1c04a3)\n"
           "#1  0x00007f10231c0777 n/a (libLLVM.so.21 + 0x1c0777)\n",
           "/l/libLLVM.so(_ZN4llvm8LaneMask11countActiveEv+0x1b)[0x7f101d6a21b4]\n"
           "/l/libLLVM.so(+0x31c04a3)[0x7f10231c04a3]\n",
           "   0:     0x7f101d6a21b4 - llvm::LaneMask::countActive()\n"
           "   1:     0x7f101d6a2999 - lanes::compile::h0123456789abcdef\n",
           "Segmentation fault at address 0x18\n"
           "???:?:?: 0x7f101d6a21b4 in _ZN4llvm8LaneMask11countActiveEv (libLLVM.so.21)\n",
           "==7==    at 0x5A1B2C4: llvm::LaneMask::countActive() (in /l/libLLVM.so)\n"
           "==7==    by 0x5A1C010: llvm::sink() (Sink.cpp:9)\n",
           "#  SIGSEGV (0xb) at pc=0x00007f101d6a21b4, pid=7, tid=8\n"
           "# C  [libLLVM.so+0x1c04a3]  llvm::LaneMask::countActive()+0x1b\n",
           "#0 0x000055d0c1a2b3c4 llvm::sys::PrintStackTrace() (/b/opt+0x1)\n"
           "[#1](https://example.org/1) 0x000055d0c1a2b3c5 llvm::LaneMask::countActive()\n",
           "#00 pc 001c04a3  /l/libLLVM.so (llvm::LaneMask::countActive()+27)\n"
           "#01 pc 001c0777  /l/libLLVM.so\n",
           "[0x7f101d6a21b4] _ZN4llvm8LaneMask11countActiveEv +27 in /l/libLLVM.so\n"
           "[0x7f101d6a2999] _ZN4llvm4sinkEv +9 in /l/libLLVM.so\n",
           "0x00007FF6A1B2C3D4 (0x0 0x1), llvm::LaneMask::countActive() + 0x24 bytes(s)\n"
           "0x00007FF6A1B2C3E0 (0x0 0x1), llvm::sink() + 0x9 bytes(s), Sink.cpp, line 9\n",
           "lanes.exe!llvm::LaneMask::countActive() Line 40\tC++\nlanes.exe!llvm::sink() Line "
           "9\tC++\n",
       }) {
    INFO(std::string(trace));
    const ParsedLog log = parse(trace);
    REQUIRE(log.failures.size() == 1);
    CHECK(log.failures[0].signature.str() == "frame=countActive | kind=crash");
  }
  for (const char *name : {"gdb-backtrace", "julia-signal-backtrace", "crash-lldb-backtrace"})
    CHECK(parse(caseText(name)).failures.at(0).signature.str() == "frame=countActive | kind=crash");
  CHECK(parse(caseText("rustc-signal-backtrace")).failures.at(0).signature.str() ==
        "frame=sinkBlock | kind=crash");
}

TEST_CASE("a signal that a debugger's test prints is not that test's crash") {
  const ParsedLog log =
      parse("******************** TEST 'lldb-shell :: a.test' FAILED ********************\n"
            "Exit Code: 1\nRUN: at line 2: lldb -b a.out\n"
            "* thread #1, stop reason = signal SIGSEGV\n********************\n");
  CHECK(log.failures.at(0).kind == FailureKind::ExitCode);
}

TEST_CASE("talk about signals and LLVM's functions is no crash") {
  for (const char *text :
       {"We should handle SIGSEGV here.\n", "1. call llvm::sink\n2. call llvm::rise\n",
        "Illegal instruction selection is a bug.\n"})
    CHECK_MESSAGE(parse(text).failures.empty(), std::string(text));
}
