"""The HTML page, in headless Chromium."""
from ci.fakemaster import LOST, FakeMaster, lit_failure
from harness import Story
from report.browser import Browsing

MARKUP = "<img src=x onerror=document.title='run'></pre><script>document.title='run'</script>"


class Page(Browsing, Story):
    def nightly_page(self):
        master = FakeMaster(self)
        master.add_build("green", self.good)
        master.add_build(MARKUP, self.good)
        self.break_attributor(subject=MARKUP)
        bad = self.history.add_harmless(3)[-1]
        master.add_build(MARKUP, bad, self.failure_log().read_text()
                         + lit_failure("<b>bold</b>.ll", check=f"CHECK: {MARKUP}"))
        master.add_build("lost", bad, result=LOST)
        self.culprit("nightly", "--buildbot", master.url, "--out", self.folder / "out")
        return self.folder / "out/index.html"

    def contrast(self, scheme):
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})
        text, page = (sum(map(int, self.find("body")[0].value_of_css_property(name)[5:-1]
                              .split(",")[:3])) for name in ("color", "background-color"))
        return page - text

    def test_markup_stays_text_and_the_page_works_with_and_without_scripts(self):
        page = self.nightly_page()
        self.open(page)
        self.assertEqual(self.browser.title, "Nightly triage: 2 new, 1 infrastructure")
        self.assertEqual((self.find("img, main script, h2 b"), len(self.find("script"))), ([], 1))
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.shown(".badge"), ["new", "new", "infrastructure"])
        self.assertIn("filecheck: LLVM :: <b>bold</b>.ll", self.shown("h2"))
        self.assertIn(f"; CHECK: {MARKUP}", self.shown("dd"))
        self.assertTrue(any(f"{MARKUP} (#1002)" in text for text in self.shown(".important")))
        self.assertEqual(self.shown(".grid th"), [MARKUP, "lost", "green"])
        self.assertTrue(self.find(".probes .bad circle") and self.find(".probes .good circle"))
        self.assertGreater(self.contrast("light"), 500)
        self.assertLess(self.contrast("dark"), -500)
        self.find("#search")[0].send_keys("bold")
        self.assertEqual(self.shown("main h2"), ["filecheck: LLVM :: <b>bold</b>.ll"])

        self.open(page, scripts=False)
        self.assertFalse(self.find("#search")[0].is_displayed())
        self.find("label[for=infrastructure]")[0].click()
        self.assertEqual(self.shown(".badge"), ["infrastructure"])

    def test_triage_writes_the_same_kind_of_page(self):
        page = self.folder / "triage.html"
        page.write_text(self.culprit("triage", "-", "--format", "html",
                                     stdin=lit_failure("a.ll", check=f"CHECK: {MARKUP}")).stdout)
        self.open(page)
        self.assertEqual((self.browser.title, self.find("img")), ("1 failure", []))
        self.assertIn(f"; CHECK: {MARKUP}", self.shown("dd"))
