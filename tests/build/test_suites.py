"""What a suite is and needs comes from the checkout and its build, wherever they can say it."""
import json
import subprocess

from example.stories import break_splitting
from example.suites import (ABS, FLANG, FLANG_TEST, GREETER, GREETING_TEST, add_flang, add_greeter,
                            add_libc)
from harness import CORE, Story

WHOLE_SUITE = "all that its suite depends on"
COPY_WORD = "COMMAND install -D ${CMAKE_CURRENT_SOURCE_DIR}/word ${CMAKE_BINARY_DIR}/share/word.txt"


class Suites(Story):
    def log_of(self, source, target, *settings):
        build, log = self.folder / "build-bot", self.folder / "failure.log"
        subprocess.run(["cmake", "-G", "Ninja", "-S", self.history.root / source, "-B", build,
                        *settings], check=True, capture_output=True)
        log.write_bytes(subprocess.run(["ninja", "-C", build, target], capture_output=True).stdout)
        return log

    def search(self, *arguments, status=0):
        done = self.culprit("bisect", "--good", self.good, "--format=json", *arguments,
                            status=status)
        return json.loads(done.stdout)["failures"][0]["verdict"], done.stderr

    def plant(self, path, old, new):
        self.history.replace(path, old, new)
        guilty = self.history.commit("Change the behaviour")
        self.history.write("README.md", f"A note on {guilty}.\n")
        self.history.commit("Add a note")
        return guilty

    def test_a_suite_without_a_rule_whose_test_fails_otherwise_without_its_dependencies(self):
        self.good = add_greeter(self.history)
        guilty = self.plant(GREETER, "world", "nobody")
        log = self.log_of("llvm", "check-greet")
        self.assertIn("Greeter :: hello.test", log.read_text())
        verdict, said = self.search(log)
        self.assert_found(verdict, guilty)
        self.assertEqual(said.count(WHOLE_SUITE), 1)
        self.assertEqual(list(self.work.glob("*/*/build-*/lib/*.a")), [])

    def test_dependencies_that_do_not_bring_the_logs_failure_are_built_only_once(self):
        self.good = add_greeter(self.history)
        self.plant(GREETER, "world", "nobody")
        log = self.log_of("llvm", "check-greet")
        self.plant(GREETER, "word=", "exit 3\nword=")
        verdict, said = self.search(log, status=1)
        self.assertEqual(verdict["status"], "not-reproduced")
        self.assertEqual(said.count(WHOLE_SUITE), 1)
        self.assertIn("That changes nothing", said)

    def test_a_test_that_fails_at_both_ends_without_its_suites_dependencies(self):
        self.good = add_greeter(self.history)
        guilty = self.plant(GREETER, "world", "nobody")
        verdict, said = self.search("--test", GREETING_TEST)
        self.assert_found(verdict, guilty)
        self.assertEqual(said.count(WHOLE_SUITE), 1)

    def test_a_guilty_commit_before_the_range_spares_the_suites_dependencies(self):
        guilty = break_splitting(self.history)
        self.good = self.plant(CORE, "using namespace llvm;", "using namespace llvm; // all")
        verdict, said = self.search(self.failure_log())
        self.assertEqual((verdict["status"], verdict["earlier"]), ("already-failing", guilty))
        self.assertNotIn(WHOLE_SUITE, said)

    def test_a_dependency_that_the_test_never_opens_is_not_built(self):
        add_greeter(self.history)
        self.plant(GREETER, "$(cat ", "hello # ")
        guilty = self.plant(GREETER, "world", "nobody")
        self.good = self.history.head()
        self.plant(GREETER, "# ", "## ")
        verdict, said = self.search(self.log_of("llvm", "check-greet"), "--extend")
        self.assert_found(verdict, guilty)
        self.assertNotIn(WHOLE_SUITE, said)

    def assert_sees_lacking_dependency(self, *words):
        """Without it, an innocent commit before the range seems to bring just the log's failure."""
        add_greeter(self.history, *words)
        self.plant(GREETER, "word: $word", "word: hello")
        self.good = self.plant(GREETER, "word: hello", "word: $word")
        guilty = self.plant(GREETER, "share/word", "share/none")
        verdict, said = self.search(self.log_of("llvm", "check-greet"))
        self.assert_found(verdict, guilty)
        self.assertEqual(said.count(WHOLE_SUITE), 1)

    def test_a_lacking_dependency_that_looks_just_like_the_logs_failure(self):
        self.assert_sees_lacking_dependency()

    def test_the_same_where_its_target_declares_no_output(self):
        self.assert_sees_lacking_dependency(f"add_custom_target(words {COPY_WORD})\n")

    def test_the_same_where_it_declares_only_a_stamp(self):
        self.assert_sees_lacking_dependency(
            f"add_custom_command(OUTPUT words.done {COPY_WORD} COMMAND touch words.done)\n"
            "add_custom_target(words DEPENDS words.done)\n")

    def test_the_same_where_it_is_made_after_a_link(self):
        self.history.write("llvm/utils/greet/Words.cpp", "int main() {}\n")
        self.assert_sees_lacking_dependency(
            "add_executable(words Words.cpp)\n"
            f"add_custom_command(TARGET words POST_BUILD {COPY_WORD})\n")

    def test_a_new_test_that_never_passes_without_its_suites_dependencies(self):
        add_greeter(self.history)
        text = self.history.read(GREETING_TEST)
        self.history.git("rm", "--quiet", GREETING_TEST)
        self.good = self.history.commit("Remove a test")
        self.history.write(GREETING_TEST, text)
        self.history.commit("Add a test")
        guilty = self.plant(GREETER, "world", "nobody")
        self.assert_found(self.search("--test", GREETING_TEST)[0], guilty)

    def test_the_variant_of_a_suite_that_the_log_names(self):
        add_greeter(self.history)
        script, tests = "llvm/utils/greet/CMakeLists.txt", "llvm/utils/greet/tests"
        self.history.replace(
            script, "configure_file(tests/lit.site.cfg.py.in lit.site.cfg.py @ONLY)",
            """foreach(SUFFIX x86_64 x86_64-dynamic i386)
              string(MAKE_C_IDENTIFIER ${SUFFIX} name)
              configure_file(tests/lit.site.cfg.py.in ${name}/lit.site.cfg.py @ONLY)
              list(APPEND variants ${CMAKE_CURRENT_BINARY_DIR}/${name})
            endforeach()""")
        self.history.replace(script, "-sv ${CMAKE_CURRENT_BINARY_DIR}", "-sv -j1 ${variants}")
        self.history.replace(f"{tests}/lit.site.cfg.py.in", "config.build",
                             'config.name_suffix = "-@SUFFIX@"\nconfig.build')
        self.history.replace(f"{tests}/lit.cfg.py", '"Greeter"', '"Greeter" + config.name_suffix\n'
                             'config.environment["VARIANT"] = config.name_suffix')
        self.good = self.history.commit("Test several variants")
        guilty = self.plant(GREETER, 'echo "to', '[ $VARIANT = -i386 ] || echo "to')
        log = self.log_of("llvm", "check-greet")
        self.assertIn("FAIL: Greeter-i386 :: hello.test", log.read_text())
        self.assert_found(self.search(log, "--narrow", "never")[0], guilty)

    def test_flangs_modules_come_from_its_runtime(self):
        self.good = add_flang(self.history)
        guilty = self.plant(FLANG, "KIND", "LEN")
        verdict, said = self.search("--test", FLANG_TEST)
        self.assert_found(verdict, guilty)
        self.assertNotIn("may lack", said)

    def test_a_program_of_libc_that_lit_runs(self):
        self.good = add_libc(self.history)
        guilty = self.plant(ABS, "-X", "~X")
        log = self.log_of("runtimes", "check-libc", "-DLLVM_ENABLE_RUNTIMES=libc")
        self.assertIn("libc :: src/stdlib/libc.test", log.read_text())
        self.assert_found(self.search(log)[0], guilty)
