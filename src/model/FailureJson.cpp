#include "model/FailureJson.h"

#include "model/Names.h"

namespace culprit {
namespace {

/// Calls `visit(name, field)` for each field that JSON holds as it is.
template <typename AnyFailure, typename Visit> void visitFields(AnyFailure &failure, Visit visit) {
  visit("test", failure.test);
  visit("file", failure.file);
  visit("line", failure.line);
  visit("symbols", failure.symbols);
  visit("target", failure.target);
  visit("message", failure.message);
  visit("expected", failure.expected);
  visit("actual", failure.actual);
  visit("run_line", failure.runLine);
  visit("command", failure.command);
  visit("pass", failure.pass);
  visit("unit_test", failure.unitTest);
  visit("objects", failure.objects);
  visit("note", failure.note);
  visit("cut", failure.cut);
}

} // namespace

Json toJson(const Failure &failure) {
  Json json = {{"kind", nameOf(failure.kind)}};
  visitFields(failure, fieldWriter(json));
  for (const Frame &frame : failure.frames) {
    Json &entry = json["frames"].emplace_back(Json::object());
    setKnown(entry, "function", frame.function);
    setKnown(entry, "file", frame.file);
    setKnown(entry, "line", frame.line);
  }
  setKnown(json, "signature", failure.signature.str());
  return json;
}

Failure failureFromJson(const Json &json) {
  Failure failure;
  failure.kind = valueNamed(textOf(json, "kind"), FailureKind::Unknown);
  visitFields(failure, fieldReader(json));
  for (const Json &frame : member(json, "frames"))
    failure.frames.push_back(
        {textOf(frame, "function"), textOf(frame, "file"), numberOf<int>(frame, "line")});
  failure.signature = Signature::parse(textOf(json, "signature"));
  return failure;
}

} // namespace culprit
