// Asks the earlier compiler's UndefinedBehaviorSanitizer about the isolated files.

#include "bisect/isolate/Isolate.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// A compiler that was built for a bisection has no runtime library for its sanitizers, and the
/// program may be linked by another. So these handlers go into the file's own object.
constexpr std::string_view sanitizerHandlers = R"c(
int open(const char *, int, ...), dprintf(int, const char *, ...), close(int);
struct Place { const char *file; unsigned line, column; };
static void report(const struct Place *place, const char *error) {
  static int reports;
  if (reports++ > 0)
    return;
  const int writeOnlyAndAppend = 02001, log = open(LOG, writeOnlyAndAppend);
  dprintf(log, "%s at %s:%u\n", error, place->file ? place->file : "?", place->line);
  close(log);
}
#define HANDLE(name, error) \
  __attribute__((weak)) void __ubsan_handle_##name(const struct Place *place) { report(place, error); }
HANDLE(add_overflow, "a signed overflow in an addition")
HANDLE(sub_overflow, "a signed overflow in a subtraction")
HANDLE(mul_overflow, "a signed overflow in a multiplication")
HANDLE(negate_overflow, "a signed overflow in a negation")
HANDLE(divrem_overflow, "a division by zero, or one that overflows")
HANDLE(shift_out_of_bounds, "a shift that is out of range")
HANDLE(out_of_bounds, "an index that is out of bounds")
HANDLE(pointer_overflow, "pointer arithmetic that overflows")
HANDLE(type_mismatch_v1, "a null, misaligned or too small object")
HANDLE(alignment_assumption, "a false assumption about alignment")
HANDLE(float_cast_overflow, "a floating-point value that does not fit its new type")
HANDLE(load_invalid_value, "a value that its type cannot have")
HANDLE(invalid_builtin, "an invalid argument of a builtin")
HANDLE(nonnull_arg, "a null argument that must not be null")
HANDLE(nonnull_return_v1, "a null result that must not be null")
HANDLE(vla_bound_not_positive, "an array whose size is not positive")
HANDLE(builtin_unreachable, "code that is marked unreachable")
HANDLE(missing_return, "a function that ends without a result")
)c";

} // namespace

std::string findUndefinedBehavior(Mixer &mixer, const std::vector<Compile> &files) {
  const fs::path &folder = mixer.scratch.path();
  Mix mix = {.arguments = {"-fsanitize=undefined", "-fno-sanitize=vptr,function", "-fno-lto"},
             .object = folder / "handlers.o"};
  for (const Compile &file : files)
    addOnce(mix.focus, file.tool.starts_with("clang") && !file.source.empty() ? file.unit : "");
  const fs::path log = folder / "undefined-behavior";
  writeFile(log, "");
  writeFile(folder / "handlers.c", sanitizerHandlers);
  if (mix.focus.empty() || !runTool(mixer.compilers.tools[0],
                                    {"clang", "-c", "-w", "-fPIC",
                                     fmt::format("-DLOG=\"{}\"", log.string()), "handlers.c"},
                                    folder)
                                .succeeded())
    return "";
  mixer.experiment.runNow({mixer.trialOf(mix, "the earlier compiler, with a sanitizer")});
  const std::string errors = readFile(log).value_or("");
  return replaceAll(errors.substr(0, errors.find('\n')), mixer.compilers.check.directory + "/", "");
}

} // namespace culprit
