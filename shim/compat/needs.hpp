// What a compile needs restored, as its sources show before it runs or its errors show afterwards.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "command/command.hpp"
#include "toolkit/removed_apis.hpp"
#include "toolkit/toolkit.hpp"

namespace shim::compat {

struct CompatNeeds {
  std::set<ApiGroup> groups;

  // Some code is out of every header's reach, so the text that the host compiler handles must be rewritten.
  bool rewriting = false;

  std::string lockstep;  // The first place that counts on a warp's lockstep, in words. It is empty if there is none.
  std::string string_symbol;  // Likewise the first call that names a device variable by a string.
};

// Reads the command's sources and the project's headers that they include.
CompatNeeds needs_of_sources(const Command& command, const Toolkit& toolkit);

// Reading can miss a use, as in a header that a macro names or a system folder holds. The compiler then names it.
CompatNeeds needs_of_errors(std::string_view output, const Toolkit& toolkit);

}  // namespace shim::compat
