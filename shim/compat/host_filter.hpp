// This program in the place of the host compiler. nvcc has the host compiler preprocess every pass, so from there the
// text can be rewritten after macros and includes have been expanded, with no copy of the user's files and no change of
// a line's number. The command stays a plain nvcc command, which a cache, `replay` and `export` can use as it is.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "command/edit.hpp"
#include "command/paths.hpp"
#include "platform/process.hpp"

namespace shim::compat {

// Points -ccbin at the filter for the compiler at this path.
Edits use_host_filter(const Command& command, const std::string& host_compiler);

// Makes that filter: a link to this program under the compiler's name, and beside it a file that names its folder.
void create_host_filter(const std::string& host_compiler);

// The compiler that the program at this path runs, if that program is a filter.
std::optional<std::filesystem::path> compiler_behind_filter(const std::filesystem::path& program);

// A filter has the name of its compiler, so a program that was started under one of its own names is none.
inline bool may_be_host_filter(const Call& call) {
  return !starts_with_ignoring_case(file_name(call.program, call.syntax), "nvcc");
}

// If this program was started as a filter, runs the real compiler with the call's arguments and returns how it ended.
std::optional<platform::Exit> run_as_host_filter(const Call& call);

}  // namespace shim::compat
