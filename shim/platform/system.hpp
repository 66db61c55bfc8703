// What the operating system tells a process about itself and the machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "text/strings.hpp"

namespace shim {

// Whose rules a command line or a path follows. Either can be read on both platforms.
enum class Syntax { posix, windows };

// On Windows, where letter case does not count, names are in upper case.
using Environment = std::map<std::string, std::string, std::less<>>;

}  // namespace shim

namespace shim::platform {

#ifdef _WIN32
inline constexpr Syntax syntax = Syntax::windows;
inline constexpr std::string_view program_suffix = ".exe";
inline constexpr std::string_view path_separator = ";";
#else
inline constexpr Syntax syntax = Syntax::posix;
inline constexpr std::string_view program_suffix;
inline constexpr std::string_view path_separator = ":";
#endif

// Call first in main: notes what was inherited, and copes with closed standard streams.
void start();

// The command line as Windows gave it, program first. Empty elsewhere.
std::string raw_command_line();

// This process's variables: all, or those whose names are wanted.
Environment environment(bool (*is_wanted)(std::string_view name) = nullptr);
std::string variable(const char* name);  // Empty if unset.

const std::filesystem::path& own_program();  // With links resolved.
std::string working_directory();             // Empty if it has been deleted.

// NVCC_SHIM_HOME, else %LOCALAPPDATA% or the XDG folder. Not created here; empty if there is no home.
enum class Folder { settings, data, cache };
std::filesystem::path user_folder(Folder kind);

// The folders of a PATH value, and the first program of that name (given without suffix) in them; empty if none.
std::vector<std::filesystem::path> search_folders(std::string_view path_value);
std::filesystem::path find_program(std::string_view name, std::string_view path_value = variable("PATH"));

std::int64_t process_id();
unsigned usable_cores();
std::uint64_t free_memory_bytes();

}  // namespace shim::platform
