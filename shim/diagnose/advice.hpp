// The lines that the proxy adds after nvcc's own output.
#pragma once

#include <string>

#include "command/missing_output.hpp"
#include "journal/record.hpp"

namespace shim::diagnose {

// Only these two warnings of nvcc have a signature, and most output is not worth matching.
inline bool may_hold_known_warning(std::string_view output) {
  return contains(output, "constexpr __host__") || contains(output, "#20280");
}

// The proxy asks this after every compile, so a quiet success costs one stat.
inline bool may_need_advice(const Record& record, const Command& forwarded) {
  return record.failed() || may_hold_known_warning(record.output) || is_output_missing(forwarded);
}

// Returns at most three lines, each with its line feed, in the form that Visual Studio's Error List shows.
//
// After a failure they give the cause and the next step; an ordinary source error gets none. After a success they warn
// if the output file is missing, or if a warning of nvcc means that the program will be wrong or will not link.
std::string advice_after(const Record& record, const Command& forwarded);

}  // namespace shim::diagnose
