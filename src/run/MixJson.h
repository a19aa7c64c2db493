#pragma once

#include "model/JsonFields.h"
#include "run/Mix.h"

namespace culprit {

template <> struct JsonFields<Mix> {
  static void list(auto &json, auto &mix) {
    auto &[later, all, units, focus, arguments, input, object] = mix;
    json.known("later", later);
    json.known("all", all);
    json.known("units", units);
    json.known("focus", focus);
    json.known("arguments", arguments);
    json.known("input", input);
    json.known("object", object);
  }
};

template <> struct JsonFields<Compile> {
  static void list(auto &json, auto &compile) {
    auto &[unit, source, tool, options, input, directory, output, status, seconds] = compile;
    json.known("unit", unit);
    json.known("source", source);
    json.known("tool", tool);
    json.known("options", options);
    json.known("input", input);
    json.known("directory", directory);
    json.known("output", output);
    json.known("status", status);
    json.known("seconds", seconds);
  }
};

} // namespace culprit
