#include "model/ModelJson.h"

#include "model/JsonFields.h"

namespace culprit {

template <> struct JsonFields<Frame> {
  static void list(auto &json, auto &frame) {
    json.known("function", frame.function);
    json.known("file", frame.file);
    json.known("line", frame.line);
  }
};

template <> struct JsonFields<Failure> {
  static void list(auto &json, auto &failure) {
    json.always("kind", failure.kind);
    json.known("test", failure.test);
    json.known("file", failure.file);
    json.known("line", failure.line);
    json.known("symbols", failure.symbols);
    json.known("target", failure.target);
    json.known("message", failure.message);
    json.known("expected", failure.expected);
    json.known("actual", failure.actual);
    json.known("run_line", failure.runLine);
    json.known("command", failure.command);
    json.known("pass", failure.pass);
    json.known("unit_test", failure.unitTest);
    json.known("objects", failure.objects);
    json.known("note", failure.note);
    json.known("cut", failure.cut);
    json.known("frames", failure.frames);
    json.known("signature", failure.signature.str());
  }
};

Json toJson(const Failure &failure) { return failure; }

Failure failureFromJson(const Json &json) {
  auto failure = json.get<Failure>();
  failure.signature = Signature::parse(textOf(json, "signature"));
  return failure;
}

} // namespace culprit
