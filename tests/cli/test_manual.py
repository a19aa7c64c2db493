"""The manual's examples run, its links lead somewhere, and its reference is complete."""
import re
import subprocess
from pathlib import Path

from ci.fakemaster import FakeMaster
from example.stories import SPLIT_TEST, break_splitting
from harness import COMMANDS, CULPRIT, PROJECT, Story

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (PROJECT / page).read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Manual(Story):
    def test_the_page_of_options_is_what_the_option_table_gives(self):
        describe = Path(CULPRIT).with_name("describe-commands")
        subprocess.run([describe, self.folder], check=True)
        self.assertEqual((PROJECT / "docs/options.md").read_text(),
                         (self.folder / "options.md").read_text(),
                         "docs/options.md is out of date; build, and then run "
                         "'cp build/src/packaging/options.md docs/'")

    def test_options_fields_and_links_are_real_and_all_described(self):
        options = set(re.findall(r"--[a-z-]+", "".join(
            self.culprit(command, "--help").stdout for command in COMMANDS)))
        described = set(re.findall(r"--[a-z-]+", (PROJECT / "docs/options.md").read_text()))
        self.assertEqual(options - described, set())
        reference = (PROJECT / "docs/reference.md").read_text()
        fields = set(re.findall(r"\.(\w+)", (PROJECT / "tests/cli/golden/json.txt").read_text()))
        self.assertEqual([field for field in fields if f"`{field}`" not in reference], [])
        for page in PAGES:
            text = page.read_text()
            for line in re.findall(rf"culprit (?:{'|'.join(COMMANDS)}) [^`\n]*", text):
                self.assertLessEqual(set(re.findall(r" (--[a-z-]+)", line)), options, line)
            prose = re.sub(r"(?ms)^```.*?^```", "", text)
            for link, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", prose):
                target = page.parent / link if link else page
                self.assertTrue(target.exists(), f"{page}: {link}")
                if anchor:
                    self.assertIn(anchor, anchors(target), f"{page}: {link}")

    def test_the_examples_that_need_no_server_run_on_the_example(self):
        self.history.git("tag", "last-green")
        break_splitting(self.history)
        self.history.add_harmless(2)
        self.failure_log().rename(self.history.root / "failure.log")
        self.environment["PATH"] = f"{Path(CULPRIT).parent}:{self.environment['PATH']}"
        scripts = [script for page in ("docs/bisect.md", "docs/your-build.md", "docs/triage.md")
                   for script in blocks(page, "sh") if "failure.log" in script]
        self.assertGreaterEqual(len(scripts), 4)
        for script in scripts:
            self.assertNotIn("://", script)
            done = subprocess.run(["bash", "-ec", script], cwd=self.history.root, text=True,
                                  env=self.environment, capture_output=True)
            self.assertEqual(done.returncode, 0, script + done.stdout + done.stderr)

    def test_the_example_rules_and_configuration_load(self):
        for number, text in enumerate(blocks("docs/reference.md", "toml")):
            self.history.write(f"my-rules/{number}.toml", text)
        self.assertIn("our partitioner", self.culprit("map", SPLIT_TEST, "--rules=my-rules").stdout)
        master = FakeMaster(self)
        master.add_build("bot", self.good, tags=["amdgpu"])
        [text] = blocks("docs/nightly.md", "toml")
        self.history.write("nightly.toml", text)
        self.culprit("nightly", "--config=nightly.toml", "--buildbot", master.url, "--repo=.")
        self.assertTrue((self.history.root / "report/index.html").exists())

    def test_the_commands_of_the_scheduling_examples_run(self):
        master = FakeMaster(self)
        master.add_build("bot", self.good, tags=["amdgpu"])
        home = self.folder / "triage"
        self.history.git("clone", "--quiet", ".", str(home / "llvm-project"))
        (home / "build").mkdir()
        (home / "build/bin").symlink_to(Path(CULPRIT).parent)
        [settings] = blocks("docs/nightly.md", "toml")
        (home / "nightly.toml").write_text(re.sub(r'https://[^"]*', master.url, settings))
        examples = PROJECT / "docs/examples"
        step = re.search(r"run: >-\n((?: {10}.*\n)+)", (examples / "nightly.yml").read_text())[1]
        unit = re.findall(r"ExecStart\w*=(.*)", (examples / "culprit-nightly.service").read_text())
        self.environment.update(MASTER=master.url, TAG="amdgpu",
                                PATH=f"{home}/build/bin:{self.environment['PATH']}")
        for script in (" ".join(step.split()), " && ".join(unit)):
            subprocess.run(["sh", "-c", script], cwd=home, env=self.environment, check=True,
                           capture_output=True)
            self.assertIn("no problems", (home / "report/index.html").read_text())
            (home / "report/index.html").unlink()
