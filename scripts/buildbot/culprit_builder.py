"""A Buildbot builder that runs `culprit probe`, for `culprit bisect --remote`.

Put this file beside master.cfg, and call add_probe_builder() at the end of that.
"""
from typing import Any, Sequence

from buildbot.plugins import schedulers, steps, util  # type: ignore[import]


def add_probe_builder(config: dict[str, Any], workers: Sequence[str], repository: str,
                      branch: str = "main", name: str = "culprit-probe",
                      command: Sequence[str] = ("culprit", "probe"),
                      environment: dict[str, str] | None = None) -> None:
    """`command` may end in options of the workers' own, such as --cmake-arg or --jobs.

    Whoever forces a build chooses only a commit of `repository`, and a report, which culprit reads
    as it does any log: no part of it is run.
    """
    factory = util.BuildFactory([
        steps.Git(repourl=repository, branch=branch, mode="incremental", workdir="source",
                  haltOnFailure=True),
        steps.StringDownload(util.Property("culprit_report"), workerdest="report.json",
                             workdir=".", haltOnFailure=True),
        # A commit that fails is a result, and no failure of this builder's.
        steps.ShellCommand(
            name="probe", workdir="source", env=environment or {}, logEnviron=False, timeout=None,
            command=[*command, "../report.json", "--runs=20", "--work-dir=../culprit"],
            interruptSignal="TERM", sigtermTime=30,
            decodeRC={0: util.SUCCESS, 1: util.SUCCESS, 125: util.WARNINGS})])
    config.setdefault("builders", []).append(util.BuilderConfig(
        name=name, workernames=list(workers), factory=factory, collapseRequests=False,
        tags=["silent", "culprit-probe"]))
    config.setdefault("schedulers", []).append(schedulers.ForceScheduler(
        name=name, builderNames=[name],
        codebases=[util.CodebaseParameter(
            "", repository=util.FixedParameter(name="repository", default=repository),
            branch=util.FixedParameter(name="branch", default=branch),
            project=util.FixedParameter(name="project", default=""),
            revision=util.StringParameter(name="revision", regex="^[0-9a-f]{40,64}$"))],
        properties=[util.TextParameter(name="culprit_report", required=True)]))
