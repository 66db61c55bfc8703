// What each platform supplies to the code that this folder shares. Not for use outside it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>

#include "platform/system.hpp"

namespace shim::platform {

// The failure of the last system call on this thread.
std::error_code last_error();

// Throws Error: "cannot ACTION THING: reason".
[[noreturn]] void fail(std::string_view action, std::string_view thing, std::error_code cause = last_error());

// Visits each NAME=value, as inherited.
void for_each_variable(const std::function<void(std::string_view entry)>& visit);

// The name in an entry, as `Environment` spells it.
std::string name_of_variable(std::string_view entry);

std::filesystem::path find_own_program();

// Where this user's programs keep such files.
std::filesystem::path system_folder(Folder kind);

bool is_program(const std::filesystem::path& path);
std::error_code make_private_folder(const std::filesystem::path& path);

}  // namespace shim::platform
