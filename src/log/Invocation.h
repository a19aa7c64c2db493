#pragma once

#include "text/Text.h"

namespace culprit {

/// A command's words from its tool of LLVM's on, with that tool under the name that a build gives
/// it: "clang" for "/usr/bin/clang-19". Empty where the command runs another program.
Strings asLlvmTool(const Strings &words);
/// Whether this argument of one of LLVM's tools may load or run other code, or write elsewhere.
bool mayLoadCode(std::string_view argument);
/// The command that a person typed on this line, behind a prompt or not, or "".
std::string_view typedCommand(std::string_view line);
/// The "Program arguments" of the first stack dump, quoted for a shell, or "".
std::string programArguments(const Strings &lines);

} // namespace culprit
