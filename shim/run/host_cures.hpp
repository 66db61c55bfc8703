// The rules `library-standard` and `missing-include` for a file that the host compiler builds directly, under `compat`.
#pragma once

#include "platform/process.hpp"
#include "run/session.hpp"

namespace shim::run {

// Runs the compiler as it was called. If that fails and one of the rules has a cure, runs it again with the cure.
platform::Exit compile_with_cures(const platform::Launch& compiler, const Session& session);

}  // namespace shim::run
