"""A regression in Clang and one in lld, each from the log of its own lit suite."""
from real import onbed


class ClangAndLld(onbed.BedStory):
    stage = "clang"
    tests = ("clang/test/Sema", "lld/test/ELF/linkerscript")
    bot_settings = ("-DLLVM_ENABLE_PROJECTS=clang;lld", "-DLLVM_TARGETS_TO_BUILD=X86")

    def plant(self, path, old, new, subject):
        """Commits on both sides of the guilty one change the same file."""
        self.history.add_constant(path)
        self.history.commit("Add a limit")
        self.history.add_harmless(2)
        self.history.replace(path, old, new)
        guilty = self.history.commit(subject)
        self.history.add_constant(path)
        self.history.commit("Add another limit")
        return guilty

    def test_a_clang_test(self):
        guilty = self.plant("clang/lib/Basic/OperatorPrecedence.cpp",
                            "return prec::LogicalAnd;", "return prec::LogicalOr;",
                            "[Clang] Tidy the table of operators")
        log = self.bot.log(["clang"], "clang/test/Sema/logical-op-parentheses.c")
        verdict = self.verdict_on(log)
        self.assert_found(verdict, guilty, cause="regression")

    def test_an_lld_test(self):
        guilty = self.plant("lld/ELF/ScriptLexer.cpp", "size_t line = 1;", "size_t line = 0;",
                            "[ELF] Simplify the counting of lines")
        log = self.bot.log(["lld", "llvm-mc"], "lld/test/ELF/linkerscript/locationcountererr.test")
        self.assert_found(self.verdict_on(log), guilty, cause="regression")
