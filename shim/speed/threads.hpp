// nvcc builds one architecture after the other unless it is given --threads.
#pragma once

#include "rules/repair.hpp"
#include "speed/cores.hpp"

namespace shim::speed {

// How many threads the command could keep busy; 1 if --threads would not help it.
int useful_threads(const Command& command, const Toolkit& toolkit);

// Whether `auto` would give the command more cores, if they were idle.
bool wants_idle_cores(const Command& command, const rules::Context& context);

// The value for --threads under the `threads` setting; 1 to add none. Whatever the compile will use is taken from
// `cores`, so that other proxies see it. Throws Error.
int take_threads(const Command& command, const rules::Context& context, Cores& cores);

}  // namespace shim::speed
