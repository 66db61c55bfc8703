// Finds the standard headers that a C or C++ file needs and does not include, by asking its compiler.
#pragma once

#include "platform/process.hpp"

namespace shim::run {

// The headers that cure the file. There are none if it has another fault too, or if they could change its meaning.
Words headers_to_add(const platform::Launch& compiler);

platform::Launch with_headers(platform::Launch compiler, const Words& headers);

}  // namespace shim::run
