// The Thrust, CUB and libcu++ that come with a toolkit refuse standards that its nvcc still accepts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shim::rules {

// The oldest standard that a library accepts.
struct StandardDemand {
  std::string library;
  std::int64_t standard = 0;  // It is 17 for C++17.
};

// Reads one line of errors, such as "#error Thrust requires at least C++17".
std::optional<StandardDemand> standard_demanded_in(std::string_view error);

}  // namespace shim::rules
