"""--isolate and crash reproducers, with the real Clang, opt and llc. A plugin plants the faults."""
import json
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

from c_project import GUILTY, sources_of, write_project
from harness import CULPRIT, Story

LLVM = Path("/usr/lib/llvm-19/bin")
PLUGIN = Path(os.environ["CCACHE_DIR"]) / "planted-passes.so"
MAKE = "make -s clean && make -s -j2 CC=clang && ./check"


class Isolating(Story):
    @classmethod
    def setUpClass(cls):
        PLUGIN.parent.mkdir(parents=True, exist_ok=True)
        source, compiled = Path(__file__).with_name("planted") / "Passes.cpp", f"{PLUGIN}.o"
        subprocess.run(["ccache", LLVM / "clang++", "-std=c++17", "-fPIC", "-c", source, "-o",
                        compiled, f"-I{LLVM.parent}/include"], check=True)
        subprocess.run([LLVM / "clang++", "-shared", compiled, "-o", PLUGIN], check=True)

    def toolchain(self, fault):
        """Each run of its clang adds a line to `compiles`."""
        bin = self.folder / fault / "bin"
        bin.mkdir(parents=True, exist_ok=True)
        for name, option in (("clang", "-Qunused-arguments -fpass-plugin"),
                             ("opt", "-load-pass-plugin")):
            (bin / name).write_text(
                f'#!/bin/sh\necho "{fault} $*" >> {self.folder}/compiles\nexport PLANTED={fault}\n'
                f'[ "$1" = -cc1 ] && exec {LLVM}/clang "$@" -fpass-plugin={PLUGIN}\n'
                f'exec {LLVM / name} {option}={PLUGIN} "$@"\n')
            (bin / name).chmod(0o755)
        if not (bin / "llc").exists():
            (bin / "llc").symlink_to(LLVM / "llc")
        return bin.parent

    def between(self, fault):
        return "--toolchain", self.toolchain("none"), "--toolchain", self.toolchain(fault)

    def small_project(self, **options):
        self.project = write_project(self.folder / "project", files=4, **options)

    def isolate(self, fault, command, *more, status=0):
        sources = sources_of(self.project)
        report = self.report("bisect", *self.between(fault), "--run", command, "--isolate", *more,
                             cwd=self.project, status=status)
        self.assertEqual(sources_of(self.project), sources)
        return report["failures"][0]["verdict"]

    def assert_isolated(self, verdict, source=GUILTY, **fields):
        wanted = {"source": source, "pass": "FoldMasksPass", "function": "scramble", **fields}
        self.assertEqual({name: verdict.get("isolated", {}).get(name) for name in wanted}, wanted,
                         json.dumps(verdict, indent=1))

    def run_with(self, fault, command):
        path = f"{self.toolchain(fault)}/bin:{os.environ['PATH']}"
        return subprocess.run(command, shell=True, env={**os.environ, "PATH": path},
                              cwd=self.project, capture_output=True, text=True)

    def test_wrong_code_is_traced_to_its_file_pass_and_function(self):
        self.small_project()
        verdict = self.isolate("wrong-code", MAKE, "--reduce")
        self.assert_isolated(verdict, sources_searched=4)
        self.assertNotIn("cause", verdict)
        isolated = verdict["isolated"]
        after = Path(isolated["after"]).read_text()
        self.assertIn("xor i32 %0, 23130", Path(isolated["before"]).read_text())
        self.assertIn("xor i32 %0, 1\n", after)
        Path(isolated["after"]).unlink()
        self.run_with("wrong-code", isolated["command"]).check_returncode()
        self.assertEqual(Path(isolated["after"]).read_text().split("\n", 1)[1],
                         after.split("\n", 1)[1])
        self.assertRegex(verdict["reduced_input"], "^; RUN: opt -S -passes=fold-masks %s")
        self.assertNotIn("@sum", verdict["reduced_input"])

    def test_cmake_compiles_each_file_once_with_each_compiler(self):
        self.small_project()
        command = ("cmake -G Ninja -S . -B out -DCMAKE_C_COMPILER=clang && "
                   "cmake --build out --clean-first && out/check && exit; "
                   f"echo run >> {self.folder}/compiles; exit 1")
        self.assert_isolated(self.isolate("wrong-code", command))
        # The search of the toolchains has no cache. It ends before the first extra option.
        isolating = (self.folder / "compiles").read_text().split("-opt-bisect-limit", 1)[1]
        self.assertIn("run\n", isolating)
        self.assertNotIn("part01.c\n", isolating)

    def test_one_command_that_compiles_and_links_needs_two_of_its_files(self):
        self.small_project()
        (self.project / "a.c").write_text("int other(int x) { return x ^ 0x5a5a; }\n")
        (self.project / "main.c").write_text(
            "int other(int), scramble(int);\n"
            "int main(void) { return other(0) == 1 && scramble(0) == 1; }\n")
        verdict = self.isolate("wrong-code", "clang -O2 *.c -o check && ./check")
        self.assertEqual(verdict["isolated"]["sources"], ["a.c", GUILTY])

    def test_a_crash_that_is_only_exposed_is_told_from_one_that_is_caused(self):
        self.small_project()
        caused = self.isolate("crash", MAKE)
        self.assert_isolated(caused)
        self.assertNotIn("cause", caused)
        exposed = self.isolate("exposes-crash", MAKE)
        self.assert_isolated(exposed)
        self.assertEqual(exposed["cause"], "exposed")
        self.assertIn("cannot fold", self.run_with("none", exposed["isolated"]["command"]).stderr)

    def test_wrong_code_that_is_only_exposed(self):
        self.small_project()
        verdict = self.isolate("exposes-wrong-code", "clang -O2 main.c part*.c && ./a.out")
        self.assert_isolated(verdict)
        self.assertEqual(verdict["cause"], "exposed")

    def test_commits_with_prebuilt_tools_and_no_advice_to_revert(self):
        self.small_project()
        self.history.add_harmless(2)
        guilty = self.break_attributor()
        self.history.add_harmless(1)
        prebuilt = (f"f() {{ git -C {self.history.root} merge-base --is-ancestor {guilty} $1 && "
                    f"echo {self.toolchain('exposes-crash')} || echo {self.toolchain('none')}; "
                    "}; f")
        text = self.culprit("bisect", "--repo", self.history.root, "--good", self.good,
                            "--prebuilt", prebuilt, "--run", f"clang -O2 -c {GUILTY}",
                            cwd=self.project).stdout
        self.assertRegex(text, f"^{guilty[:12]} .*only exposes an older bug in FoldMasksPass")
        self.assertNotRegex(text, "(?i)revert the|git apply")

    def test_the_programs_own_undefined_behaviour_comes_first(self):
        self.small_project(guilty_body="volatile int big = 2147483647, more = big + x; "
                                       "return x ^ 0x5a5a;")
        text = self.culprit("bisect", *self.between("wrong-code"), "--run", MAKE, "--isolate",
                            cwd=self.project).stdout
        self.assertRegex(text, "^Your program has undefined behaviour: a signed overflow in an "
                               f"addition\\s+at {GUILTY}:2")

    def test_a_command_that_does_not_compile_with_the_tools_is_refused(self):
        self.small_project()
        for command, words in (("make -s CC=clang && ./check", "rebuild everything"),
                               ("clang --version && ./check", "compiles no source file")):
            self.assert_refused(["bisect", *self.between("wrong-code"), "--run", command,
                                 "--isolate"], words, cwd=self.project)
        self.assert_refused(["bisect", "--test", "x.ll", "--isolate"], "--isolate needs a command")

    def test_ctrl_c_leaves_the_sources_and_the_verdict(self):
        self.small_project()
        sources = sources_of(self.project)
        command = [CULPRIT, "bisect", *self.between("wrong-code"), "--run", MAKE, "--isolate"]
        with subprocess.Popen(command, cwd=self.project, env=self.environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            next(line for line in process.stderr if line.startswith("isolated:"))
            process.send_signal(signal.SIGINT)
            self.assertRegex(process.communicate()[0], f"(?s)first toolchain.*{GUILTY}.*stopped")
        self.assertEqual(sources_of(self.project), sources)

    def reproducer(self):
        """What Clang really writes, but for the plugin that the toolchain adds."""
        self.small_project()
        self.run_with("crash", f"clang -O2 -c {GUILTY} -DAT='\"a b/c\"' -fcrash-diagnostics-dir=.")
        [script] = self.project.glob("*.sh")
        script.write_text(re.sub(r' "-fpass-plugin=\S+', "", script.read_text()))
        return script

    def test_a_crash_reproducer_is_read_and_reduced_to_a_report(self):
        script = self.reproducer()
        outside = self.folder / "outside"
        extra = shlex.join(["-dependency-file", str(outside), "-MT", "x", "-fnot-in-this-release",
                            "-mllvm", "-info-output-file=../outside", f"-stats-file={outside}"])
        text = script.read_text().replace('"-cc1"', f'"-cc1" {extra}')
        script.write_bytes(f"\ufefftouch {outside}\n{text}".replace("\n", "\r\n").encode())
        for file in (script.with_suffix(".c"), script):
            script = file.rename(f"{file}.txt")
        report = self.culprit("bisect", script, *self.between("crash"), "--reduce", "--format",
                              "markdown").stdout
        self.assertRegex(report, "^### Crash in FoldMasksPass: .*cannot fold this mask")
        self.assertIn("; RUN: opt -S -passes=fold-masks %s", report)
        self.assertNotIn(str(self.folder), report)
        self.assertLess(len(report.splitlines()), 40)
        self.assertEqual(list(self.folder.rglob("outside")), [])

    def test_a_reproducer_that_loads_code_or_lacks_its_source_is_refused(self):
        script = self.reproducer()
        text = script.read_text()
        for option in ("-load libm.so", "-fpass-plugin=x.so", "-mllvm --load=x.so", "@more"):
            script.write_text(text.replace('"-cc1"', f'"-cc1" {option}'))
            self.assert_refused(["bisect", script, *self.between("crash")], "could load code")
        script.write_text(text)
        script.with_suffix(".c").unlink()
        self.assert_refused(["bisect", script, *self.between("crash")], "which is not beside it")
