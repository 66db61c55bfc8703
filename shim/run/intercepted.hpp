// nvcc-shim as a process of a build under `run`: the receiving end of the preloaded library.
#pragma once

#include "command/call.hpp"
#include "platform/preload/names.h"
#include "platform/system.hpp"

namespace shim::run {

inline bool is_in_session() { return !platform::variable(SESSION_VARIABLE).empty(); }

// In a session, `main` calls this first, with the call that started the process.
//
// A diverted make, CMake, cache or host compiler is adjusted and then takes over this process again, so the function
// does not return. A diverted nvcc becomes the call `nvcc-shim /path/to/nvcc ARGS...`. For that and for any other call,
// the process leaves the session, so that the nvcc which it starts is not diverted once more.
void receive_call(Call& own);

}  // namespace shim::run
