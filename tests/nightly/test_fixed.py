"""A problem is fixed only by a run that passed."""
import os
import shutil

from ci.fakemaster import GREEN, FakeMaster, lit_failure, lit_summary
from harness import CASES, Story

TEST = "llvm/test/Other/a.ll"
TEXT = "; RUN: opt -S %s | FileCheck %s\n; CHECK: wanted\n"
START = "-- Testing: 9 tests, 1 workers --\n"
FAILS = START + lit_failure("Other/a.ll") + lit_summary(8, Failed=1)
PASSES = START + lit_summary()
SKIPPED = 3


def named(code):
    return (f"{START}PASS: LLVM :: Other/b.ll (1 of 9)\n"
            + (f"{code}: LLVM :: Other/a.ll (2 of 9)\n" if code else "") + lit_summary())


class Nights(Story):
    def setUp(self):
        super().setUp()
        self.logs = self.folder / "logs"
        self.source = ["--logs", self.logs]
        self.count = 0
        self.history.write(TEST, TEXT)
        self.bad = self.history.commit("Add a test")

    def add(self, text, revision="", name=None):
        self.count += 1
        log = self.logs / "bot" / (name or f"{self.count}-{revision}.log")
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(text)
        return log

    def state(self, *arguments, test="LLVM :: Other/a.ll"):
        report = self.report("nightly", *self.source, "--bisect-budget", "0", *arguments)
        [self.known] = [entry["history"] for entry in report["failures"] + report["fixed"]
                        if entry.get("test") == test]
        return self.known["state"]


class Stopped(Nights):
    def test_a_build_that_did_not_finish_the_test_fixes_nothing(self):
        self.add(FAILS)
        self.assertEqual(self.state(), "new")
        for text in ("[3/90] Building CXX object lib/IR/Module.cpp.o\n",
                     "[9/9] Linking CXX executable bin/opt\n",
                     START + "PASS: LLVM :: Other/b.ll (1 of 9)\n",
                     START + lit_failure("Other/b.ll"),
                     START + "  interrupted by user, skipping remaining tests\n"
                     + lit_summary(2, Skipped=7),
                     START + lit_summary(1, Excluded=8),
                     PASSES + "[1/50] Building CXX object tools/clang/Sema.cpp.o\n"):
            self.add(text)
            self.assertEqual(self.state(), "ongoing", text)
        self.add(START + "PASS: LLVM :: Other/a.ll (1 of 9)\n")
        self.assertEqual(self.state(), "fixed")

    def test_a_killed_build_mends_no_compile_error(self):
        self.add((CASES / "build-gcc-werror-ninja.log").read_text())
        self.add("[3/90] Building CXX object lib/IR/Module.cpp.o\n")
        self.assertEqual(self.state(test=None), "new")
        self.add("[90/90] Linking CXX executable bin/opt\n")
        self.assertEqual(self.state(test=None), "fixed")

    def test_a_green_build_that_skipped_the_step_fixes_nothing(self):
        master = FakeMaster(self)
        self.source = ["--buildbot", master.url]
        master.add_build("bot", self.bad, FAILS)
        master.add_build("bot", self.history.add_harmless(1)[0])["step_result"] = SKIPPED
        self.assertEqual(self.state(), "new")

    def test_removing_the_log_of_a_pull_request_fixes_nothing(self):
        self.logs.mkdir()
        shutil.copy(CASES / "xunit-lit13-bash.log", self.folder / "test-results.a.xml")
        artifact = shutil.make_archive(self.logs / "pr", "zip", self.folder, "test-results.a.xml")
        self.assertTrue(self.report("nightly", *self.source, "--bisect-budget", "0")["failures"])
        os.remove(artifact)
        report = self.report("nightly", *self.source)
        self.assertEqual(report["failures"] + report["fixed"], [])


class Disabled(Nights):
    def test_the_checkout_shows_each_way_to_disable_a_test(self):
        for path, text, words in (
                (TEST, "; XFAIL: *\n" + TEXT, "XFAIL: *"),
                (TEST, "; UNSUPPORTED: true\n" + TEXT, "UNSUPPORTED"),
                (TEST, "; REQUIRES: never\n" + TEXT, "REQUIRES"),
                ("llvm/test/Other/lit.local.cfg", "config.unsupported = True\n", "lit.local.cfg"),
                ("llvm/test/lit.local.cfg", "config.excludes = [\n 'Other',\n]\n", "excludes"),
                (TEST, None, "deleted")):
            with self.subTest(words):
                shutil.rmtree(self.logs, ignore_errors=True)
                database = ("--db", self.folder / f"{self.count}.db", "--fail-on", "open")
                self.add(FAILS, self.history.head())
                if text:
                    self.history.write(path, text)
                else:
                    self.history.git("rm", path)
                disabling = self.history.commit("Quieten the bots")
                mending = self.history.revert(disabling)
                self.add(START + lit_summary(8, Unsupported=1), disabling)
                for _ in range(2):
                    self.assertEqual(self.state(*database), "disabled")
                self.assertIn(words, self.known["bots"][0]["disabled"])
                self.add(PASSES, mending)
                self.assertEqual((self.state(*database), self.known["fixed"]), ("fixed", mending))

    def test_a_mark_for_another_platform_disables_nothing(self):
        other, config = "llvm/test/Other/b.ll", "llvm/test/Other/lit.local.cfg"
        self.history.write(other, "; REQUIRES: never\n" + TEXT)
        self.bad = self.history.commit("Add another test")
        marked = {TEST: "; UNSUPPORTED: system-windows\n" + TEXT}
        for builder, files, unsupported, state in (
                ("bot", marked, 1, "fixed"), ("bot", marked, 2, "disabled"),
                ("bot", {**marked, other: TEXT}, 1, "disabled"),
                ("ubuntu", marked, 2, "fixed"), ("windows", marked, 1, "disabled"),
                ("bot", {config: "if windows:\n    config.unsupported = True\n"}, 1, "fixed"),
                ("bot", {config: "config.excludes = ['c.ll']\n"}, 1, "fixed")):
            with self.subTest(builder=builder, files=files, unsupported=unsupported):
                shutil.rmtree(self.logs, ignore_errors=True)
                self.history.git("reset", "--quiet", "--hard", self.bad)
                for path, text in files.items():
                    self.history.write(path, text)
                self.add(START + lit_failure("Other/a.ll")
                         + lit_summary(7, Failed=1, Unsupported=1), self.bad)
                self.add(START + lit_summary(8, Unsupported=unsupported),
                         self.history.commit("Mend the test"))
                (self.logs / "bot").rename(self.logs / builder)
                self.assertEqual(self.state("--db", self.folder / f"{self.count}.db"), state)

    def test_a_unit_test_is_disabled_by_its_name(self):
        source, test = "llvm/unittests/Cost/CostTest.cpp", "LLVM-Unit :: Cost/./CostTests/Cost/Adds"
        self.history.write(source, "TEST(Cost, Adds) {}\n")
        self.add(f"FAIL: {test} (1 of 9)\n", self.history.commit("Test the costs"))
        self.history.replace(source, "Adds", "DISABLED_Adds")
        self.add(PASSES, self.history.commit("Quieten the bots"))
        self.assertEqual(self.state(test=test), "disabled")

    def test_it_is_listed_until_its_last_failure_is_too_old_to_keep(self):
        os.utime(self.add(FAILS), (1_700_000_000,) * 2)
        self.add(named("XFAIL"))
        for keep_days in (99_999, 1):
            self.assertEqual(self.state("--keep-days", keep_days), "disabled")
        report = self.report("nightly", *self.source)
        self.assertEqual(report["failures"] + report["fixed"], [])

    def test_a_renamed_test_that_passes_is_fixed(self):
        self.add(FAILS, self.bad)
        self.history.git("mv", TEST, "llvm/test/Other/b.ll")
        self.add(named(""), self.history.commit("Rename a test"))
        self.assertEqual(self.state(), "fixed")

    def test_the_log_shows_it_where_no_revision_is_known(self):
        for text in (named("XFAIL"), named("UNSUPPORTED"), named(""),
                     START + lit_summary(8, Expectedly_Failed=1), START + lit_summary(8)):
            shutil.rmtree(self.logs, ignore_errors=True)
            self.add(FAILS)
            self.add(text)
            self.assertEqual(self.state("--db", self.folder / f"{self.count}.db"), "disabled", text)

    def test_the_log_of_a_green_build_on_a_master_shows_it(self):
        master = FakeMaster(self)
        self.source = ["--buildbot", master.url]
        master.add_build("bot", self.bad, FAILS)
        for commit in self.history.add_harmless(4):
            master.add_build("bot", commit, named("XFAIL"), GREEN)
        self.assertEqual((self.state(), len(master.log_requests())), ("disabled", 3))
        self.assertIn("the test was expected to fail", self.culprit("history", "a.ll").stdout)
        master.add_build("bot", self.history.add_harmless(1)[0], named("PASS"), GREEN)
        self.assertEqual(self.state(), "fixed")


class Vanished(Nights):
    def swap_tests(self):
        self.history.git("rm", TEST)
        self.history.write("llvm/test/Other/new.ll", "; RUN: true\n")
        return self.history.commit("Replace a test")

    def test_counts_alone_show_no_pass(self):
        for failed, later, words in ((self.bad, "e" * 40, "the checkout lacks eeeeeeeeeeee"),
                                     ("e" * 40, self.swap_tests(), "the checkout lacks"),
                                     ("", "", "revision of a build is not known"),
                                     (self.good, self.bad, "does not show the test")):
            shutil.rmtree(self.logs, ignore_errors=True)
            self.add(FAILS, failed)
            self.add(PASSES, later)
            database = ("--db", self.folder / f"{self.count}.db", "--fail-on", "open")
            self.assertEqual(self.state(*database), "vanished")
            [bot] = self.known["bots"]
            self.assertIn(words, bot["vanished"])
            self.assertEqual((bot.get("vanished_at", ""), bot.get("fixed")), (later, None))
            self.assertEqual(self.report("nightly", *self.source, *database)["fixed"], [])
        self.assertIn("stopped failing, but", self.culprit("history", "a.ll", *database[:2]).stdout)

    def test_a_fetch_or_another_log_settles_it(self):
        self.add(FAILS, self.bad)
        self.history.git("clone", "--quiet", ".", str(self.folder / "behind"))
        self.add(PASSES, self.swap_tests())
        self.assertEqual(self.state("--repo", self.folder / "behind"), "vanished")
        self.assertEqual(self.state(), "disabled")
        self.add(named("PASS"), "e" * 40)
        self.assertEqual((self.state(), self.known["fixed"]), ("fixed", "e" * 40))

    def test_it_is_new_when_it_comes_back_and_is_listed_for_a_week(self):
        for state, text, day in (("new", FAILS, 0), ("vanished", PASSES, 1), ("new", FAILS, 2),
                                 ("vanished", PASSES, 3), ("vanished", START + lit_summary(8), 10)):
            os.utime(self.add(text), (1_700_000_000 + day * 86_400,) * 2)
            self.assertEqual(self.state(), state)
        self.assertEqual(self.report("nightly", *self.source)["failures"], [])

    def test_a_bot_that_runs_less_by_itself(self):
        self.history.write(TEST, "; REQUIRES: zlib\n" + TEXT)
        self.bad = self.history.commit("Compress")
        later = self.history.add_harmless(1)[0]
        self.history.write("llvm/test/Other/new.ll", "; REQUIRES: never\n")
        with_more = self.history.commit("Add a test")
        for logs, state in (([(later, lit_summary(5))], "vanished"),
                            ([(later, lit_summary(8, Unsupported=1))], "vanished"),
                            ([(with_more, lit_summary(9, Unsupported=1))], "vanished"),
                            ([(with_more, lit_summary(10))], "fixed"),
                            ([(later, lit_summary(8, Unsupported=1)),
                              (with_more, lit_summary(9, Unsupported=1))], "vanished")):
            shutil.rmtree(self.logs, ignore_errors=True)
            self.add(FAILS, self.bad)
            for revision, summary in logs:
                self.add(START + summary, revision)
            self.assertEqual(self.state("--db", self.folder / f"{self.count}.db"), state, logs)

    def test_another_unit_test_does_not_stand_in(self):
        source, other = "llvm/unittests/Cost/CostTest.cpp", "TEST(Size, Adds) {}\n"
        case = "TEST_P(Cost,\n       Adds) {}\n"
        test = "LLVM-Unit :: Cost/./CostTests/Small/Cost/Adds/0"
        self.history.write(source, other + case)
        bad = self.history.commit("Test the costs")
        for text, state in (("int Zero = 0;\n", "disabled"), (f"/*\n{case}*/\n", "disabled"),
                            (f"#if 0\n{case}#endif\n", "vanished"), ("\n" + case, "fixed")):
            shutil.rmtree(self.logs, ignore_errors=True)
            self.add(f"FAIL: {test} (1 of 9)\n", bad)
            self.history.write(source, other + "int One = 0;\n" + text)
            self.add(PASSES, self.history.commit("Change the tests"))
            self.assertEqual(self.state("--db", self.folder / f"{self.count}.db", test=test), state)

    def test_a_program_that_did_not_start_is_fixed_while_it_is_built(self):
        script = "llvm/unittests/Cost/CMakeLists.txt"
        test = "LLVM-Unit :: Cost/./CostTests/failed_to_discover_tests_from_gtest"
        self.history.write(script, "add_llvm_unittest(CostTests A.cpp)\n")
        bad = self.history.commit("Test the costs")
        for name, state in (("CostTests", "fixed"), ("SizeTests", "disabled")):
            shutil.rmtree(self.logs, ignore_errors=True)
            self.add(f"FAIL: {test} (1 of 9)\n", bad)
            self.history.write(script, f"add_llvm_unittest({name} B.cpp)\n")
            self.add(PASSES, self.history.commit("Change the tests"))
            self.assertEqual(self.state("--db", self.folder / f"{self.count}.db", test=test), state)


class Order(Nights):
    def test_the_times_of_files_do_not_order_them(self):
        for older, newer in ((f"{self.good}.log", f"{self.bad}.log"), ("9.log", "10.log"),
                             (f"z-{self.good[:12]}.log", f"a-{self.bad[:12]}.log"),
                             ("build.log.2", "build.log.1"), ("f" * 40, "a" * 40),
                             ("monday.log", "friday.log"), ("pass-1.log", "fail-2.log")):
            with self.subTest(newer):
                shutil.rmtree(self.logs, ignore_errors=True)
                os.utime(self.add(FAILS, name=newer), (1_700_000_000,) * 2)
                self.add(PASSES, name=older)
                self.assertEqual(self.state("--db", self.folder / f"{self.count}.db"), "new")

    def test_an_older_log_that_arrives_late_fixes_nothing(self):
        self.add(FAILS, name="10.log")
        self.state()
        self.add(PASSES, name="9.log")
        self.assertEqual(self.state(), "ongoing")

    def test_a_log_with_a_new_time_is_the_same_build(self):
        logs = [self.add(PASSES, name="monday.log")]
        self.report("nightly", *self.source)
        logs.append(self.add(FAILS, name="friday.log"))
        self.state()
        for number, log in enumerate(reversed(logs)):
            os.utime(log, (log.stat().st_mtime + 10 + number,) * 2)
        self.assertEqual((self.state(), self.known["bots"][0]["builds"]), ("ongoing", 1))
