"""Logs as mail programs and premerge pack them, written here by Python's own libraries."""
import gzip
import json
import lzma
import os
import pty
import subprocess
import zipfile
from email.message import EmailMessage
from pathlib import Path

from harness import CASES, CULPRIT, Story


class Containers(Story):
    def triage(self, content, **options):
        (self.folder / "input").write_bytes(content)
        return self.report("triage", self.folder / "input", cwd="/", **options)

    def test_its_own_report_reads_back_with_settings_filtered_again(self):
        first = self.report("triage", CASES / "actions-job-log.log", cwd="/")
        kept = first["origin"]["configuration"]["kept"]
        first["origin"]["configuration"]["kept"] = [*kept, "-DCMAKE_CXX_COMPILER=other"]
        again = self.report("triage", "-", stdin=json.dumps(first), cwd="/")
        self.assertEqual(again["failures"], first["failures"])
        self.assertEqual(again["origin"]["configuration"]["kept"], kept)
        self.assert_refused(["triage", "-"], "cut, damaged", stdin=json.dumps(first)[:-9])

    def test_a_saved_email_reads_as_its_text(self):
        text = (CASES / "compile-gcc7-email.log").read_text()
        for encoding in ("quoted-printable", "base64", "8bit"):
            for with_html in (False, True):
                message = EmailMessage()
                message["Subject"] = "\N{SKULL AND CROSSBONES} Buildbot (LLVM Buildbot): failed"
                message.set_content(text, cte=encoding)
                if with_html:
                    message.add_alternative("<p>The same</p>", subtype="html")
                self.assertEqual(self.triage(bytes(message)), self.triage(text.encode()))

    def test_a_list_copy_has_its_pull_request_in_a_folded_subject(self):
        message = EmailMessage()
        message["Subject"] = "[llvm] " + "Caf\u00e9 and a long title " * 5 + "(PR #4242)"
        message.set_content((CASES / "link-lld-elf.log").read_text(), cte="base64")
        self.assertEqual(self.triage(bytes(message))["origin"]["pull_request"], 4242)

    def test_compressed_logs(self):
        text = (CASES / "json-lit19-int.log").read_bytes()
        for packed in (gzip.compress(text), lzma.compress(text)):
            self.assertEqual(self.triage(packed), self.triage(text))

    def test_premerges_artifact_gives_each_failure_once(self):
        with zipfile.ZipFile(self.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as artifact:
            artifact.write(CASES / "xunit-lit22-int.log", "test-results.abc.xml")
            artifact.write(CASES / "ninja-check-edge-before-tests-lit22-int.log", "ninja.log")
            artifact.writestr("sccache.log", "x.cpp:1:1: error: not a result\n")
            artifact.writestr("reproducers/crash.cpp", "y.cpp:1:1: error: not a result\n")
        failures = self.triage((self.folder / "a.zip").read_bytes())["failures"]
        self.assertEqual(sorted(Path(failure["test"]).name for failure in failures),
                         ["amdgpu-attrs.cl", "fold-tid.ll", "global-store.ll",
                          "invalid-kernel-arg.ll"])

    def test_data_that_unpacks_without_end_is_refused(self):
        (self.folder / "input").write_bytes(gzip.compress(b"x" * 2**24) * 20)
        self.assert_refused(["triage", self.folder / "input"], "unpacks to far more")

    def test_colour_is_only_for_a_terminal_that_wants_it(self):
        def on_terminal(**variables):
            ours, theirs = pty.openpty()
            subprocess.run([CULPRIT, "triage", CASES / "link-lld-elf.log"], cwd="/", stdout=theirs,
                           env={"TERM": "xterm", **variables}, check=True)
            output = os.read(ours, 10000)
            os.close(ours)
            os.close(theirs)
            return output
        self.assertIn(b"\x1b[", on_terminal())
        self.assertNotIn(b"\x1b[", on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b[", self.culprit("triage", CASES / "link-lld-elf.log").stdout)
