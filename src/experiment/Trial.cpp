#include "experiment/Trial.h"

#include "model/JsonFields.h"
#include "run/MixJson.h"

namespace culprit {

// clang-format off
NLOHMANN_JSON_SERIALIZE_ENUM(Edit::Kind, {{Edit::Kind::Patch, "patch"}, {Edit::Kind::Revert, "revert"},
                                          {Edit::Kind::Pick, "pick"}, {Edit::Kind::Restore, "restore"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Capture, {{Capture::Nothing, "nothing"}, {Capture::Output, "output"},
                                       {Capture::Trace, "trace"}, {Capture::Graph, "graph"}})
// clang-format on

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage): nlohmann finds these by
// name.
void to_json(Json &json, const CheckKind *kind) { json = kind->name; }
void from_json(const Json &json, const CheckKind *&kind) {
  kind = &checkKindNamed(json.get<std::string>());
}

void to_json(Json &json, const Overlay &files) {
  for (const auto &[path, file] : files)
    json[path] = file ? Json{{"text", file->text}, {"mode", file->mode}} : Json();
}

void from_json(const Json &json, Overlay &files) {
  for (const auto &[path, file] : json.items())
    files[path] = file.is_null() ? std::nullopt
                                 : std::optional(FileContent{file.at("text"), file.at("mode")});
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

// Each list takes its struct apart, and so stops compiling when a field is added without it.

template <> struct JsonFields<Edit> {
  static void list(auto &json, auto &edit) {
    auto &[kind, commits, paths, hunks, base, files] = edit;
    json.always("kind", kind);
    json.known("commits", commits);
    json.known("paths", paths);
    json.known("hunks", hunks);
    json.known("base", base);
    json.known("files", files);
  }
};

template <> struct JsonFields<Replayed> {
  static void list(auto &json, auto &replayed) {
    auto &[merge, end, takesTheirs] = replayed;
    json.always("merge", merge);
    json.always("end", end);
    json.known("takes_theirs", takesTheirs);
  }
};

template <> struct JsonFields<Trial> {
  static void list(auto &json, auto &trial) {
    auto &[source, configuration, check, after, capture, experiment] = trial;
    auto &[commit, edits, replayed] = source;
    json.known("commit", commit);
    json.known("edits", edits);
    json.known("replayed", replayed);
    auto &[settings, without, native, toolchain, mix] = configuration;
    json.known("settings", settings);
    json.known("without", without);
    json.known("native", native);
    json.known("toolchain", toolchain);
    json.known("mix", mix);
    auto &[kind, path, target, filter, generatesFirst, command, directory, tests, measure,
           toolsLink] = check;
    json.always("check", kind);
    json.known("path", path);
    json.known("target", target);
    json.known("filter", filter);
    json.known("generates_first", generatesFirst);
    json.known("command", command);
    json.known("directory", directory);
    json.known("tests", tests);
    json.known("measure", measure);
    json.known("tools_link", toolsLink);
    json.known("after", after);
    json.known("capture", capture);
    json.known("experiment", experiment);
  }
};

Json toJson(const Trial &trial) { return trial; }
Trial trialFromJson(const Json &json) { return json.get<Trial>(); }

std::string Trial::key() const {
  Json json = *this;
  json.erase("experiment");
  // Unlike JSON's text, this keeps bytes that are not UTF-8.
  std::string bytes;
  Json::to_cbor(json, bytes);
  return digest({bytes});
}

Trial Trial::with(Edit edit, const std::string &what) const {
  Trial trial = *this;
  trial.source.edits.push_back(std::move(edit));
  trial.experiment += (experiment.empty() || what.empty() ? "" : ", ") + what;
  return trial;
}

} // namespace culprit
