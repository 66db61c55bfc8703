// Whether a command that succeeded has left the file that it promises.
#pragma once

#include "command/command.hpp"

namespace shim {

// Looks at the disk. It is false for a command that promises no file.
bool is_output_missing(const Command& command);

}  // namespace shim
