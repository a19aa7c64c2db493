"""A machine on which the checkout cannot be opened or configured."""
from example.stories import SPLIT_TEST
from harness import Story

TOP = "llvm/CMakeLists.txt"


class Machine(Story):
    def checkup(self, name):
        checks = self.report("doctor", status=1)["checks"]
        return str(next(check for check in checks if check["name"] == name))

    def test_a_checkout_that_another_user_owns(self):
        self.environment.update(GIT_TEST_ASSUME_DIFFERENT_OWNER="1", GIT_CONFIG_GLOBAL="/dev/null",
                                GIT_CONFIG_NOSYSTEM="1")
        advice = f"git config --global --add safe.directory {self.history.root}"
        self.assert_refused(["bisect", "--test", SPLIT_TEST], "another user owns it", advice)
        self.assertIn(advice, self.checkup("checkout"))

    def test_a_tree_that_asks_for_a_newer_cmake(self):
        self.history.replace(TOP, "VERSION 3.20", "VERSION 99.1")
        self.history.commit("Raise the oldest CMake")
        self.assertIn("is older than 99.1", self.checkup("CMake"))
        said = self.culprit("bisect", "--test", SPLIT_TEST, status=1).stdout.split("\n\n")[0]
        self.assertRegex(" ".join(said.split()), "could not be tested here .*CMake 99.1")
