#pragma once

#include "run/Lit.h"

namespace culprit {

/// Runs the --prebuilt command. Returns the bin folder that it supplies, or "" where it declines.
fs::path askForTools(const BuildOptions &options, const std::string &commit, const BuildSite &site);

/// `directory`, or its bin/ folder if it has one.
fs::path binFolderOf(const fs::path &directory);

/// Runs a lit test against a folder of tools, with a configuration of culprit's own in place of
/// the one that a build would generate.
RunResult runStandalone(const fs::path &tools, const fs::path &test, const BuildOptions &options,
                        bool dumpInputs, const BuildSite &site, const Rules &rules);
fs::path standaloneOutputDirectory(const BuildSite &site);

} // namespace culprit
