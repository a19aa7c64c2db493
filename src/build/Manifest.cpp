#include "build/Manifest.h"

#include "build/UserBuild.h"
#include "sys/Process.h"

#include <nlohmann/json.hpp>

namespace culprit {
namespace {

/// Splits at spaces. A colon that is not escaped becomes a word of its own.
Strings wordsOf(std::string_view line) {
  Strings words = {""};
  while (!line.empty()) {
    if (consumePrefix(line, "${cmake_ninja_workdir}"))
      continue;
    const bool escaped = consumePrefix(line, "$");
    const std::string_view next = line.substr(0, 1);
    line.remove_prefix(next.size());
    if (!escaped && next == ":")
      append(words, {":", ""});
    else if (!escaped && next == " ")
      words.emplace_back();
    else
      words.back() += next;
  }
  std::erase(words, "");
  return words;
}

} // namespace

Manifest::Manifest(fs::path where)
    : folder(std::move(where)), text(readFile(folder / "build.ninja").value_or("")) {
  for (std::string_view line : splitLines(text)) {
    if (consumePrefix(line, "build ")) {
      edges.push_back(parseStatement(line));
      edges.back().variables = text.find('\n', line.data() - text.data()) + 1;
      for (const std::string &output : edges.back().outputs)
        byOutput.emplace(output, edges.size() - 1);
    } else if (!edges.empty() && consumePrefix(line, "  depfile = ")) {
      edges.back().depfile = nameOf(line);
    }
  }
  readCommands();
}

Edge Manifest::parseStatement(std::string_view line) const {
  Edge edge;
  Strings *list = &edge.outputs;
  for (const std::string &word : wordsOf(line)) {
    if (word == ":")
      list = &edge.inputs;
    else if (word == "||")
      list = &edge.orderOnly;
    else if (list == &edge.inputs && edge.rule.empty())
      edge.rule = word;
    else if (word != "|")
      list->push_back(nameOf(word));
  }
  // CMake names a custom command's outputs twice, with and without the folder.
  for (const std::string &output : std::exchange(edge.outputs, {}))
    addOnce(edge.outputs, output);
  if (edge.compiles())
    edge.depfile = edge.outputs.at(0) + ".d";
  return edge;
}

void Manifest::readCommands() {
  const std::string listing =
      run({.arguments = {ninjaOf(folder), "-C", folder, "-t", "compdb"}}).output;
  for (const auto &entry : nlohmann::json::parse(listing, nullptr, false))
    if (entry.is_object())
      if (const auto found = byOutput.find(nameOf(entry.value("output", "")));
          found != byOutput.end())
        edges[found->second].command = entry.value("command", "");
}

const Edge *Manifest::edgeFor(const std::string &output) const {
  const auto found = byOutput.find(output);
  return found == byOutput.end() ? nullptr : &edges[found->second];
}

std::string Manifest::nameOf(std::string_view path) const {
  const std::string absolute = (folder / path).lexically_normal();
  const std::string inside = folder / "";
  return absolute.starts_with(inside) ? absolute.substr(inside.size()) : absolute;
}

std::string escapeForNinja(std::string_view path) {
  return replaceAll(replaceAll(replaceAll(path, "$", "$$"), " ", "$ "), ":", "$:");
}

} // namespace culprit
