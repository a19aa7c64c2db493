"""The command that a report offers for a crash which no test shows."""
import json
import shlex
import subprocess

from harness import CASES, Story


def dump(arguments):
    return f"LLVM ERROR: Cannot select: t5\nStack dump:\n0.\tProgram arguments: {arguments}\n"


class BisectCommand(Story):
    def failure(self, text):
        return self.report("triage", "-", stdin=text, cwd="/")["failures"][0]

    def offered(self, text):
        """The words that the shell of --run would see."""
        words = shlex.split(self.failure(text)["reproduce"])
        self.assertEqual(words[:-1], ["culprit", "bisect", "--good", "GOOD", "--run"])
        return shlex.split(words[-1])

    def test_it_runs_the_crashs_own_arguments_with_each_commits_tool(self):
        self.assertEqual(self.offered(dump('/usr/bin/clang++-19 -c "my file.cpp" -o /app/a.o')),
                         ["clang++", "-c", "my file.cpp", "-o", "/dev/null"])

    def test_a_tool_that_read_a_pipe_gets_a_file(self):
        self.assertEqual(self.offered(dump("llc -O3")), ["llc", "-O3", "input.ll"])

    def test_without_a_stack_dump_it_takes_what_was_typed_or_built(self):
        self.assertEqual(self.offered((CASES / "crash-told-three-times.log").read_text()),
                         ["opt", "-passes=lane-sink<eager>", "small.ll"])
        self.assertEqual(self.offered("FAILED: k/CMakeFiles/k.dir/a.o\n"
                                      "cd /w && /t/bin/llc -O2 < a.ll\nLLVM ERROR: bad\n"),
                         ["llc", "-O2", "a.ll"])

    def test_the_shell_sees_nothing_of_the_log_but_arguments(self):
        odd = ["a.ll", "$(id)", "`id`", ";", "a'b", "x>y", "|", "&&", "*", "<"]
        self.assertEqual(self.offered(dump("opt " + " ".join(odd))), ["opt", *odd])
        script = 'culprit() { eval "$5"; }; opt() { printf "%s\\n" "$@"; }; '
        script += self.failure(dump("opt " + " ".join(odd)))["reproduce"]
        pasted = subprocess.run(["sh", "-c", script], cwd=self.folder, capture_output=True,
                                text=True)
        self.assertEqual(pasted.stdout.splitlines(), odd)

    def test_another_program_gets_the_tool_that_runs_the_same_code(self):
        self.assertEqual(self.offered(dump("/opt/bin/shadercc a.frag"))[0], "llc")
        self.assertEqual(self.offered((CASES / "rustc-signal-backtrace.log").read_text())[0], "opt")
        self.assertEqual(self.offered(dump("llc " + "-O2 " * 5000))[:2], ["llc", "input.ll"])

    def test_arguments_that_load_code_are_not_offered(self):
        for arguments in ("opt -load-pass-plugin=./p.so a.ll", "clang -Xclang -load -Xclang p.so",
                          "clang @flags a.c", "clang --ld-path=./ld a.c",
                          "clang -Xclang=-load -Xclang=p.so a.c"):
            self.assertEqual(self.offered(dump(arguments)), ["llc", "input.ll", "-o", "/dev/null"])

    def test_a_test_or_a_target_of_llvm_needs_no_such_command(self):
        for name in ("crash-stage2-compiler", "crash-llc-segfault-lit19-bash"):
            failure = self.failure((CASES / f"{name}.log").read_text())
            self.assertNotIn("--run", json.dumps(failure))

    def test_every_format_shows_it_escaped(self):
        def shown(form):
            return self.culprit("triage", "-", "--format", form, cwd="/",
                                stdin=dump("opt <b>x</b> ```")).stdout

        self.assertIn("To bisect", shown("text"))
        self.assertIn("````sh\n  culprit bisect --good GOOD --run", shown("markdown"))
        self.assertIn("&lt;b&gt;x", shown("html"))
        self.assertNotIn("<b>x", shown("html"))

    def test_a_number_that_got_worse_points_to_measure(self):
        advice = "culprit bisect --good GOOD --run 'COMMAND' --measure "
        self.assert_refused(["triage", "-"], advice + "vgprs",
                            stdin="gemm went from 64 to 97 VGPRs.\n")
        report = self.report("triage", "-", cwd="/",
                             stdin="The compile time doubled:\n[1/1] Building CXX object a.o\n")
        self.assertEqual(report["failures"], [])
        self.assertIn(advice + "time", " ".join(report["notices"]))

    def test_the_error_of_an_unknown_program_is_reported_as_it_stands(self):
        failure = self.failure("shadercc: error: no lane is left\n")
        self.assertEqual((failure["kind"], failure["message"]), ("exit-code", "no lane is left"))
