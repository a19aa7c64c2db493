// usage: describe-commands FOLDER
//
// Runs during the build, to write the man page, the shell completions and docs/options.md from
// the command table.

#include "cli/Commands.h"

#include "text/Display.h"

#include <fmt/format.h>

using namespace culprit;

namespace {

using Commands = std::vector<CommandSpec>;

std::string roff(std::string_view text) {
  return "\\&" + replaceAll(replaceAll(text, "-", "\\-"), "'", "\\(aq");
}

std::string manPage(const Commands &commands) {
  std::string page = fmt::format(
      ".TH CULPRIT 1 \"\" \"culprit {}\"\n.SH NAME\nculprit \\- find the commit behind a failing "
      "LLVM build\n.SH SYNOPSIS\n.nf\n",
      programVersion());
  for (const CommandSpec &command : commands)
    page += roff(usageOf(command)) + "\n";
  page += fmt::format(".fi\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n", roff(programPurpose));
  for (const CommandSpec &command : commands) {
    page +=
        fmt::format(".SS {}\n{}. {}\n", command.name, roff(command.purpose), roff(command.remarks));
    for (const OptionSpec &option : command.options)
      page += fmt::format(".TP\n.B {}\n{}\n", roff(spellingOf(option)), roff(option.help));
    page += ".PP\n.nf\n";
    for (const std::string &example : command.examples)
      page += roff("$ culprit " + example) + "\n";
    page += ".fi\n";
  }
  return page + ".SH SEE ALSO\n.BR git\\-bisect (1)\n.PP\nThe manual, with the environment "
                "variables and the JSON format, is in share/doc/culprit.\n";
}

std::string optionsPage(const Commands &commands) {
  std::string page =
      "# Commands and options\n\nThe build makes this page from the table that also makes `--help` "
      "and the man page. An option\nthat an earlier command has too is described only there.\n";
  Strings described;
  for (const CommandSpec &command : commands) {
    page += fmt::format("\n## {}\n\n`{}`\n\n{}\n", command.name, usageOf(command),
                        wrap(command.purpose + ". " + command.remarks, 100));
    std::string rows;
    Strings shared;
    for (const OptionSpec &option : command.options) {
      const std::string row =
          fmt::format("| `{}` | {} |\n", replaceAll(spellingOf(option), "|", "\\|"),
                      replaceAll(option.help, "*", "\\*"));
      addOnce(shared, isIn(row, described) ? "`" + option.name + "`" : "");
      rows += isIn(row, described) ? "" : described.emplace_back(row);
    }
    page += rows.empty() ? "" : "| Option | Meaning |\n|---|---|\n" + rows + "\n";
    page += shared.empty() ? "" : wrap("It also takes " + join(shared, ", ") + ".", 100);
  }
  return replaceAll(page, "\n\n\n", "\n\n");
}

std::string bashCases(const CommandSpec &command) {
  std::string cases;
  Strings names = {"--help"};
  for (const OptionSpec &option : command.options) {
    if (option.isPositional())
      continue;
    names.push_back(option.name);
    if (!option.choices().empty())
      cases += fmt::format("    {}:{}) words='{}' ;;\n", command.name, option.name,
                           join(option.choices(), " "));
  }
  return cases + fmt::format("    {}:*) [[ $current != -* ]] || words='{}' ;;\n", command.name,
                             join(names, " "));
}

std::string bashCompletion(const Commands &commands) {
  Strings names = {"--help", "--version"};
  std::string cases;
  for (const CommandSpec &command : commands) {
    names.push_back(command.name);
    cases += bashCases(command);
  }
  return fmt::format(R"(# shellcheck shell=bash
_culprit() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words='{}'
  else
    case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _culprit culprit
)",
                     join(names, " "), cases);
}

std::string zshText(std::string_view text) {
  return replaceAll(replaceAll(text, "'", "'\\''"), ":", "\\:");
}

std::string zshArgument(const OptionSpec &option) {
  const std::string repeat = option.repeats() ? "*" : "";
  if (option.isPositional())
    return fmt::format("'{}:{}:_files'", repeat, option.name);
  if (option.value.empty())
    return fmt::format("'{}[{}]'", option.name, zshText(option.help));
  std::string action = option.takesPath() || option.value == "TEST" ? "_files" : " ";
  if (!option.choices().empty())
    action = "(" + join(option.choices(), " ") + ")";
  return fmt::format("'{}{}=[{}]:{}:{}'", repeat, option.name, zshText(option.help), option.value,
                     action);
}

std::string zshCompletion(const Commands &commands) {
  std::string names;
  std::string cases;
  for (const CommandSpec &command : commands) {
    names += fmt::format("  '{}:{}'\n", command.name, zshText(command.purpose));
    cases += command.name + ") _arguments --help";
    for (const OptionSpec &option : command.options)
      cases += " \\\n  " + zshArgument(option);
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef culprit
local -a names=(
{})
if ((CURRENT == 2)); then
  _describe command names
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

} // namespace

int main(int argc, char **argv) {
  try {
    const fs::path folder = Strings(argv, argv + argc).at(1);
    CommonOptions options;
    const Commands commands = commandsFor(options);
    writeFile(folder / "culprit.1", manPage(commands));
    writeFile(folder / "options.md", optionsPage(commands));
    writeFile(folder / "culprit.bash", bashCompletion(commands));
    writeFile(folder / "_culprit", zshCompletion(commands));
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "describe-commands: %s\n", error.what());
    return 1;
  }
}
