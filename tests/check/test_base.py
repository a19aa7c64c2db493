"""Which commits `culprit check` takes for the change, and which of them it names."""
import json
import subprocess

from harness import CULPRIT, Story

UNGUARDED = "; RUN: llc -mtriple=armv7 %s\n"


class Base(Story):
    def read(self, *arguments, status=0, **options):
        return self.report("check", "--no-build", *arguments, status=status, **options)

    def assert_base(self, name, *arguments, **options):
        report = self.read(*arguments, **options)
        self.assertEqual([change["base"]["name"] for change in report["changes"]], [name])
        self.assertIn(name, report["summary"])
        return report

    def assert_blamed(self, commit, *arguments, **options):
        [failure] = self.read(*arguments, status=1, **options)["failures"]
        self.assert_found(failure["verdict"], commit, cause="missing-requires", reasoned=True)
        return failure["verdict"]

    def add_remote(self, name, *branches):
        self.history.git("init", "--quiet", "--bare", str(self.folder / name))
        self.history.git("remote", "add", name, str(self.folder / name))
        self.history.git("push", "--quiet", name, *branches)

    def add_unguarded_test(self, name):
        self.history.write(f"llvm/test/Other/{name}.ll", UNGUARDED)
        return self.history.commit(f"Add the test {name}")

    def edit_docs(self):
        self.history.write(f"llvm/docs/Note{self.history.count}.md", "A note.\n")
        return self.history.commit("[docs] Add a note")

    def test_a_stale_fork_is_not_the_base(self):
        git = self.history.git
        self.add_remote("origin", "main")
        self.add_unguarded_test("theirs")
        self.add_remote("upstream", "main")
        self.assertIn("nothing to check", self.assert_base("upstream/main")["summary"])
        self.assert_blamed(self.history.head(), "HEAD")
        git("checkout", "--quiet", "-b", "mine", "--track", "upstream/main")
        self.edit_docs()
        self.assertEqual(self.assert_base("upstream/main")["changes"][0]["base"]["why"],
                         "the upstream of mine")
        git("branch", "--quiet", "--set-upstream-to=origin/main")
        self.assert_base("upstream/main")
        git("branch", "--unset-upstream")
        self.assert_base("upstream/main")
        # What the branch has published of itself is still part of the change.
        guilty = self.add_unguarded_test("mine")
        git("push", "--quiet", "--set-upstream", "origin", "mine", "mine:main")
        git("config", "remote.upstream.url", "https://github.com/llvm/llvm-project.git")
        self.assert_blamed(guilty)
        git("checkout", "--quiet", "-b", "stacked", "--track", "mine")
        self.edit_docs()
        self.assert_base("mine")
        self.assert_refused(["check", "--no-build", "--base", "mian"], "mian")

    def test_the_guilty_commit_of_a_branch_is_named(self):
        git = self.history.git
        git("checkout", "--quiet", "-b", "mine")
        guilty = self.add_unguarded_test("mine")
        self.edit_docs()
        self.assert_blamed(guilty)
        git("checkout", "--quiet", "main")
        self.add_unguarded_test("theirs")
        self.assert_blamed(guilty, "mine")
        git("checkout", "--quiet", "mine")
        git("merge", "--quiet", "--no-edit", "main")
        verdict = self.assert_blamed(guilty)
        self.assertEqual(self.apply_patch(verdict), ["; REQUIRES: arm-registered-target"])
        self.assertIn("your uncommitted work", self.read()["summary"])
        self.assert_blamed(guilty, "HEAD")

    def test_reading_has_no_limit_and_says_that_nothing_ran(self):
        guards = ("; REQUIRES: arm-registered-target\n", "; XFAIL: *\n")
        for number in range(60):
            self.history.write(f"llvm/test/Other/a{number}.ll", guards[number % 2] + UNGUARDED)
        self.history.write("llvm/test/CodeGen/AMDGPU/c.ll", "; RUN: llc -mtriple=amdgcn %s\n")
        self.history.commit("Add guarded tests")
        self.assert_refused(["check"], "--build-dir", "--no-build")
        self.assertEqual(self.culprit("check", "--no-build").stdout.splitlines()[0],
                         "Nothing was found. Checked 1 commit against its parent: the text of 61 "
                         "edited tests. Not checked: the build and the tests.")
        self.history.write("llvm/test/Other/z.ll", UNGUARDED)
        self.assertIn("A bot would break. Your uncommitted work is to blame.",
                      self.read(status=1)["summary"])

    def test_a_hook_checks_what_is_being_pushed(self):
        self.add_remote("origin", "main")
        hook = self.history.root / ".git/hooks/pre-push"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(f"#!/bin/sh\nexec '{CULPRIT}' check --no-build --format=json\n")
        hook.chmod(0o755)

        def push(*refs, status):
            done = subprocess.run(["git", "push", "origin", *refs], cwd=self.history.root,
                                  env=self.environment, capture_output=True, text=True)
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)
            return json.loads(done.stdout)

        self.history.git("checkout", "--quiet", "-b", "broken")
        guilty = self.add_unguarded_test("mine")
        self.history.git("checkout", "--quiet", "-b", "fine", "main")
        self.edit_docs()
        report = push("fine", "broken", status=1)
        self.assertEqual(len(report["changes"]), 2)
        self.assertEqual([one["verdict"]["commits"] for one in report["failures"]], [[guilty]])
        self.history.write("llvm/test/Other/uncommitted.ll", UNGUARDED)
        push("fine", status=0)
        self.assertEqual(push("fine:main", status=0)["changes"][0]["base"]["commit"], self.good)
        self.assertEqual(push(":fine", status=0)["changes"], [])
        self.assertEqual(self.read("--pre-push")["changes"], [])
        self.assert_refused(["check", "--pre-push"], "pre-push hook", stdin="nonsense\n")
        # Any other input is left for whoever it was meant for.
        left = subprocess.run(["sh", "-c", '"$0" check --no-build >&2; cat', CULPRIT],
                              cwd=self.history.root, env=self.environment, input="next\n",
                              capture_output=True, text=True)
        self.assertEqual(left.stdout, "next\n")
        self.assertIn("Your uncommitted work is to blame", left.stderr)
