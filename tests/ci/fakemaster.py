"""A Buildbot stand-in with many builders, whose builds a test adds as it goes."""
import re
from urllib.parse import parse_qs, urlsplit

from ci.standin import Reply, StandIn

GREEN, RED, LOST = 0, 2, 5


class FakeMaster(StandIn):
    def __init__(self, story):
        super().__init__(story)
        self.builders = []
        self.builds = {}
        self.logs = []
        self.time = 1_780_000_000

    def add_build(self, name, revision, log=None, result=None, tags=(), running=False):
        """Red if there is a log."""
        if name not in self.builds:
            self.builders.append({"builderid": len(self.builders) + 1, "name": name,
                                  "tags": list(tags), "masterids": [1]})
        builds = self.builds.setdefault(name, [])
        self.logs.append("".join(f"o{line}\n" for line in (log or "").splitlines()))
        self.time += 600
        builds.append({
            "builderid": self.id_of(name), "number": len(builds) + 1, "complete": not running,
            "results": (RED if log else GREEN) if result is None else result,
            "logid": len(self.logs) - 1,
            "started_at": self.time, "complete_at": self.time + 300,
            "properties": {"revision": [revision, "Scheduler"]}})
        return builds[-1]

    def id_of(self, name):
        return next(one["builderid"] for one in self.builders if one["name"] == name)

    def log_requests(self):
        return [path for path, _ in self.requests if "/contents" in path]

    def reply_for(self, path):
        url = urlsplit(path)
        if url.path in self.routes:
            return super().reply_for(path)
        if url.path == "/api/v2/builders":
            return Reply({"builders": self.builders})
        if match := re.fullmatch(r"/api/v2/logs/(\d+)/contents", url.path):
            return Reply({"logchunks": [{"content": self.logs[int(match[1])]}]})
        if match := re.fullmatch(r"/api/v2/builders/(\d+)(?:/builds/(\d+))?", url.path):
            builder = self.builders[int(match[1]) - 1]
            return Reply({"builds": [self.builds[builder["name"]][int(match[2]) - 1]]}
                         if match[2] else {"builders": [builder]})
        match = re.fullmatch(r"/api/v2/builders/(\d+)/builds(?:/(\d+)/steps(/1/logs)?)?", url.path)
        if not match:
            return Reply({"error": "not found"}, 404)
        builds = self.builds[self.builders[int(match[1]) - 1]["name"]]
        if not match[2]:
            return Reply({"builds": self.page(builds, parse_qs(url.query))})
        build = builds[int(match[2]) - 1]
        if not match[3]:
            result = build.get("step_result", build["results"])
            return Reply({"steps": [{"number": 1, "name": "check", "results": result}]})
        return Reply({"logs": [{"logid": build["logid"], "name": "stdio", "type": "s",
                                "num_lines": self.logs[build["logid"]].count("\n")}]})

    @staticmethod
    def page(builds, query):
        def number(name, otherwise):
            return int(query.get(name, [otherwise])[0])
        chosen = [build for build in reversed(builds) if build["complete"]
                  and build["number"] < number("number__lt", 10**9)
                  and build["results"] <= number("results__le", 9)]
        return chosen[number("offset", 0):][:number("limit", 10**9)]


def lit_summary(passed=9, **others):
    """The end of a run of lit. `others` are further counts, such as Expectedly_Failed=1."""
    counts = {"Passed": passed, **others}
    return f"\nTesting Time: 1.00s\n\nTotal Discovered Tests: {sum(counts.values())}\n" + "".join(
        f"  {name.replace('_', ' ')}: {count}\n" for name, count in counts.items())


def lit_failure(*tests, check="CHECK: wanted"):
    """What lit prints when FileCheck fails in each of the tests."""
    return "".join(
        f"FAIL: LLVM :: {test} (1 of 9)\n{'*' * 20} TEST 'LLVM :: {test}' FAILED {'*' * 20}\n"
        f"Exit Code: 1\n\nCommand Output (stderr):\n--\n/b/llvm-project/llvm/test/{test}:3:10: "
        f"error: CHECK: expected string not found in input\n; {check}\n         ^\n\n--\n\n"
        f"{'*' * 20}\n" for test in tests)
