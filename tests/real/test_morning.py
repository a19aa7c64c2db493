"""The morning's page for a regression in real source, in a real browser."""
import base64
import os

from bed.stories import FAULTS, SPLIT_TEST, SPLIT_TESTS, SPLIT_TOOLS
from real import onbed
from report.browser import Browsing


class Morning(Browsing, onbed.BedStory):
    tests = (SPLIT_TESTS,)

    def test_the_commit_its_patch_and_its_log_are_one_click_from_the_top(self):
        logs, out = self.folder / "logs/amdgpu", self.folder / "out"
        logs.mkdir(parents=True)
        (logs / f"{self.good[:12]}.log").write_text(self.bot.log(SPLIT_TOOLS, SPLIT_TEST))
        guilty = FAULTS["splitting"].plant(self.history)
        red = logs / f"{self.history.add_harmless(4)[-1][:12]}.log"
        red.write_text(self.bot.log(SPLIT_TOOLS, SPLIT_TEST))
        # On the second night the problem is folded.
        for _ in range(2):
            self.culprit("nightly", "--logs", logs.parent, "--out", out,
                         f"--cmake-arg=-C{self.history.bed.settings}")
            self.open(out / "index.html")
            links = {link.text: link for link in self.find("summary nav a")
                     if link.location["y"] < 400}
            self.assertEqual(links["commit"].get_attribute("href"),
                             f"https://github.com/llvm/llvm-project/commit/{guilty}")
            patch = base64.b64decode(links["patch"].get_attribute("href").partition(",")[2])
            self.assertIn(f"+      {FAULTS['splitting'].old}", patch.decode())
            if "SCREENSHOT" in os.environ and not os.path.exists(os.environ["SCREENSHOT"]):
                self.browser.save_screenshot(os.environ["SCREENSHOT"])
            self.assertEqual(links["log"].get_attribute("href"), red.as_uri())
