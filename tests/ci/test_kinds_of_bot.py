"""Bots that do more than configure once and test, each from its URL on a real master."""
from ci.master import Master
from example.projects import RUNTIME, add_projects, miscompile
from example.stories import fold_only_if
from harness import Story

CMAKE = "cmake -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_TARGETS_TO_BUILD=X86"
CACHE_FILE = "offload/cmake/caches/Bot.cmake"


class KindsOfBot(Story):
    def turn_red(self, master, builder, number, plant):
        """Announces a green build and then a red one. Returns the culprit and the report."""
        master.announce(builder, self.history.head())
        master.build(builder, number)
        self.history.add_harmless(2)
        guilty = plant()
        master.announce(builder, self.history.add_harmless(2)[-1])
        report = self.report("bisect", master.build(builder, number + 1), "--narrow", "never")
        return guilty, report

    def test_a_cache_file_is_read_at_each_commit(self):
        fold_only_if(self.history, "LIMIT > 1")
        self.history.replace("llvm/CMakeLists.txt", "include_directories(include)",
                             "include_directories(include)\nadd_definitions(-DLIMIT=${FOLD_LIMIT})")
        self.history.write(CACHE_FILE, 'set(FOLD_LIMIT 2 CACHE STRING "" FORCE)\n')
        self.history.commit("[Offload] Add the bot's settings")
        master = Master(self, {"cached": {"commands": [
            ("cmake", "build", f"{CMAKE} -C ../src/{CACHE_FILE} ../src/llvm"),
            ("test", "build", "ninja check-llvm")]}})

        def lower_limit():
            self.history.replace(CACHE_FILE, "2", "1")
            return self.history.commit("[Offload] Lower the bot's limit")
        guilty, report = self.turn_red(master, "cached", 1, lower_limit)
        self.assert_found(report["failures"][0]["verdict"], guilty)
        self.assertIn(f"-C {CACHE_FILE}", report["failures"][0]["reproduce"])

    def test_a_second_stage_that_the_first_miscompiles(self):
        add_projects(self.history)
        fold_only_if(self.history, "char(-1) < 0")
        master = Master(self, {"two-stages": {"commands": [
            ("cmake stage 1", "stage1", f"{CMAKE} -DLLVM_ENABLE_PROJECTS=clang ../src/llvm"),
            ("build stage 1", "stage1", "ninja clang && rm -rf ../stage2"),
            ("cmake stage 2", "stage2", f"{CMAKE} -DLLVM_ENABLE_ASSERTIONS=ON ../src/llvm "
             "-DCMAKE_CXX_COMPILER=$PWD/../stage1/bin/clang++"),
            ("ninja check 2", "stage2", "ninja check-llvm")]}})
        guilty, report = self.turn_red(master, "two-stages", 1, lambda: miscompile(self.history))
        self.assert_found(report["failures"][0]["verdict"], guilty)
        configuration = report["origin"]["configuration"]
        self.assertIn("-DLLVM_ENABLE_ASSERTIONS=ON", configuration["kept"])
        self.assertIn("-DLLVM_ENABLE_PROJECTS=clang", configuration["first_stage"])

    def test_a_runtime_is_broken_by_its_own_code_or_by_clang(self):
        add_projects(self.history)
        master = Master(self, {"runtimes": {"commands": [
            ("cmake", "build",
             f"{CMAKE} -DLLVM_ENABLE_PROJECTS=clang -DLLVM_ENABLE_RUNTIMES=openmp ../src/llvm"),
            ("test-openmp", "build", "ninja check-openmp")]}})

        def use_fewer_threads():
            self.history.replace(RUNTIME, "4", "3")
            return self.history.commit("[OpenMP] Use fewer threads")
        guilty, report = self.turn_red(master, "runtimes", 1, use_fewer_threads)
        self.assert_found(report["failures"][0]["verdict"], guilty)
        self.history.revert(guilty)
        guilty, report = self.turn_red(master, "runtimes", 3, lambda: miscompile(self.history))
        self.assert_found(report["failures"][0]["verdict"], guilty)
