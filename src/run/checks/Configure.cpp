// Whether CMake accepts the tree.

#include "run/Check.h"

namespace culprit {

const CheckKind configureCheck = {
    .name = "configure",
    .forFailure =
        [](const Failure &failure, const Tree *, const Rules &) {
          return failure.kind == FailureKind::Configure ? std::optional(Check{&configureCheck})
                                                        : std::nullopt;
        },
    .needs = [](const Check &, const TestReader &, const Rules &,
                Needs &needs) { needs.targets = [](auto &&...) { return Strings(); }; },
    .commands = [](const Check &, const LitTest &, const std::string &, const Tree *,
                   const Rules &) { return std::optional(Strings()); }};

} // namespace culprit
