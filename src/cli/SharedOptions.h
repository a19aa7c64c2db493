#pragma once

#include "bisect/BisectOptions.h"
#include "cli/Commands.h"

namespace culprit {

// The options that several commands have. Each points into its argument.

using Specs = std::vector<OptionSpec>;

Specs joined(std::initializer_list<Specs> groups);
/// Marks them as options that a report's `repeat` command has.
Specs repeated(Specs specs, Strings CommonOptions::*list = &CommonOptions::howToSearch);
OptionSpec excluding(Strings others, OptionSpec spec);

Specs commonSpecs(CommonOptions &o);
Specs inputSpecs(InputOptions &o, bool required = false);
Specs rangeSpecs(Ends &o);
Specs buildSpecs(BuildOptions &b);
Specs searchSpecs(SearchFlags &o, BuildOptions &build);
OptionSpec formatSpec(std::string &format, const char *choices = "text|markdown|json|html");
OptionSpec databaseSpec(std::string &database);
OptionSpec githubApiSpec(std::string &githubApi);
OptionSpec testSpec(Strings &tests);

OptionSpec nightlyConfigSpec(std::string &file);

} // namespace culprit
