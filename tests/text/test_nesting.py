"""TOML that nests too deeply is refused, whichever way it nests."""
from harness import Story

DOTS = ".".join("a" * 100_000)
SOME = ".".join("a" * 12)


class Nesting(Story):
    def test_each_way_is_refused_in_settings_and_in_rules(self):
        (self.folder / "rules").mkdir()
        file = self.folder / "rules/deep.toml"
        for text in (f"{DOTS} = 1", f"[{DOTS}]", f"[[{DOTS}]]", f"a = {{ {DOTS} = 1 }}",
                     DOTS.replace("a", '"#"') + " = 1", "a = " + "[\n" * 100_000,
                     "a = " + "{ a = " * 100_000, f"[{SOME}]\n{SOME} = [{{ {SOME} = 1 }}]",
                     f'a = ["""x"""", \'\\\', {{ {DOTS} = 1 }}]'):
            file.write_text(text)
            for arguments in (["nightly", "--config", file], ["clean", "--rules", file.parent]):
                with self.subTest(text[:20], command=arguments[0]):
                    self.assert_refused(arguments, "deep.toml:", "at most 32 levels")

    def test_strings_comments_and_long_lists_do_not_count(self):
        noise = ".[{" * 50
        file = self.folder / "nightly.toml"
        (self.folder / "logs").mkdir()
        names = ", ".join([f'"\\"{noise}"', f"\'{noise}\'", f'"""\n"{noise}"""', '""'] * 20)
        file.write_text(f'# {noise}\nlogs = "logs"\nbisect-budget = 0.5\nbuilder = [{names}]\n')
        self.assertIn("no problems", self.culprit("nightly", "--config", file).stdout)
