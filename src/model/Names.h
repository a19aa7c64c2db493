#pragma once

#include "culprit/model/Failure.h"
#include "culprit/model/Problem.h"

#include <nlohmann/json.hpp>

namespace culprit {

// The names that reports print and stored files hold. A name that a table lacks, as a later release
// may write, is read as the table's first value.

// clang-format off
NLOHMANN_JSON_SERIALIZE_ENUM(FailureKind, {
    {FailureKind::Unknown, "unknown"},
    {FailureKind::FileCheck, "filecheck"},
    {FailureKind::ExitCode, "exit-code"},
    {FailureKind::Crash, "crash"},
    {FailureKind::Sanitizer, "sanitizer"},
    {FailureKind::Timeout, "timeout"},
    {FailureKind::XPass, "xpass"},
    {FailureKind::Unresolved, "unresolved"},
    {FailureKind::UnitTest, "unit-test"},
    {FailureKind::Compile, "compile"},
    {FailureKind::Link, "link"},
    {FailureKind::TableGen, "tablegen"},
    {FailureKind::Configure, "configure"},
    {FailureKind::Infra, "infra"},
    {FailureKind::Measure, "measure"},
})

NLOHMANN_JSON_SERIALIZE_ENUM(Status, {
    {Status::Interrupted, "interrupted"},
    {Status::Found, "found"},
    {Status::Ambiguous, "ambiguous"},
    {Status::Flaky, "flaky"},
    {Status::AlreadyFailing, "already-failing"},
    {Status::NotReproduced, "not-reproduced"},
})

NLOHMANN_JSON_SERIALIZE_ENUM(Proof, {
    {Proof::Revert, "revert"},
    {Proof::Boundary, "boundary"},
    {Proof::Added, "added"},
    {Proof::Replay, "replay"},
    {Proof::Transplant, "transplant"},
})

NLOHMANN_JSON_SERIALIZE_ENUM(Cause, {
    {Cause::Regression, "regression"},
    {Cause::StaleOutput, "stale-output"},
    {Cause::MissingLinkDependency, "missing-link-dependency"},
    {Cause::MissingRequires, "missing-requires"},
    {Cause::Collision, "collision"},
    {Cause::WrongTest, "wrong-test"},
    {Cause::FragilePath, "fragile-path"},
    {Cause::WritesToSource, "writes-to-source"},
    {Cause::Nondeterminism, "nondeterminism"},
    {Cause::MissingBuildDependency, "missing-build-dependency"},
    {Cause::Platform, "platform"},
    {Cause::Configuration, "configuration"},
    {Cause::Fix, "fix"},
    {Cause::Exposed, "exposed"},
    {Cause::UndefinedBehavior, "undefined-behavior"},
})

NLOHMANN_JSON_SERIALIZE_ENUM(Outcome, {
    {Outcome::Absent, "absent"},
    {Outcome::Good, "good"},
    {Outcome::Bad, "bad"},
    {Outcome::Untestable, "untestable"},
})

NLOHMANN_JSON_SERIALIZE_ENUM(ProblemState, {
    {ProblemState::Fixed, "fixed"},
    {ProblemState::New, "new"},
    {ProblemState::Ongoing, "ongoing"},
    {ProblemState::Flaky, "flaky"},
    {ProblemState::Infrastructure, "infrastructure"},
    {ProblemState::Disabled, "disabled"},
    {ProblemState::Vanished, "vanished"},
})

NLOHMANN_JSON_SERIALIZE_ENUM(BuildColour, {
    {BuildColour::Infrastructure, "infrastructure"},
    {BuildColour::Green, "green"},
    {BuildColour::Red, "red"},
})
// clang-format on

} // namespace culprit
