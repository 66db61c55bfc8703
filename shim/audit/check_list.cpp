#include "audit/check_list.hpp"

#include <algorithm>
#include <array>

#include "text/error.hpp"
#include "text/strings.hpp"

namespace shim::audit {
namespace {

constexpr bool stops_build = true;

// clang-format off
constexpr auto check_table = std::to_array<CheckInfo>({
    {CheckId::unreadable, "unreadable", "Files that could not be read", "What they hold was not audited."},
    {CheckId::toolkit_import, "toolkit-import", "Build rules of another CUDA release",
     "Without that release the project does not load (MSB4019), or finds no nvcc.", stops_build},
    {CheckId::toolkit_path, "toolkit-path", "Paths of another CUDA release",
     "The build does not find nvcc, the headers or the libraries there, or it mixes two releases.",
     stops_build},
    {CheckId::host_compiler, "host-compiler", "C++ compilers that do not suit the toolkit",
     "nvcc refuses the compiler, or the build does not find it.", stops_build},
    {CheckId::windows_sdk, "windows-sdk", "Pinned Windows SDKs", "A machine without that very SDK stops with MSB8036.",
     stops_build},
    {CheckId::unsupported_architecture, "unsupported-architecture", "Architectures that the toolkit rejects",
     "nvcc stops with a fatal error.", stops_build},
    {CheckId::rejected_flag, "rejected-flag", "Flags that the toolkit rejects", "nvcc stops with a fatal error.",
     stops_build},
    {CheckId::retry_flag, "retry-flag", "Flags that only the proxy supplies",
     "Each compile fails once before the proxy adds the flag, and fails for good without the proxy.",
     stops_build},
    {CheckId::library_standard, "library-standard", "C++ standards that are too old for Thrust",
     "The toolkit's headers stop the compile with an #error.", stops_build},
    {CheckId::removed_api, "removed-api", "Removed APIs", "The sources no longer compile.", stops_build},
    {CheckId::string_symbol, "string-symbol", "Device variables that are named by a string",
     "The call compiles and then fails, so a program that ignores the error computes with the wrong data."},
    {CheckId::dll_copy, "dll-copy", "Copies of DLLs that have moved", "The build event fails with MSB3073.",
     stops_build},
    {CheckId::no_ptx, "no-ptx", "Code that newer GPUs cannot run",
     "Machine code runs on one GPU generation. Without PTX, later ones fail with \"no kernel image is available\"."},
    {CheckId::mixed_architectures, "mixed-architectures", "Different architectures in one program",
     "A program runs only on the GPUs that all of its parts were built for, and a device link needs one list."},
    {CheckId::runtime_mismatch, "runtime-mismatch", "Different C++ runtimes in one program",
     "The link fails with LNK2038 or LNK2005, or the program gets two heaps.", stops_build},
    {CheckId::missing_library, "missing-library", "Libraries that are used but not linked",
     "The link fails with LNK2019 or LNK2001.", stops_build},
    {CheckId::removed_library, "removed-library", "Libraries that the toolkit no longer has",
     "The linker cannot open them.", stops_build},
    {CheckId::platform_32_bit, "platform-32-bit", "32-bit CUDA code",
     "Current toolkits compile 64-bit code only, and a link cannot mix the two.", stops_build},
    {CheckId::cu_not_compiled, "cu-not-compiled", "CUDA files that nvcc never sees",
     "Their kernels are missing at the link, or at run time."},
    {CheckId::customization_missing, "customization-missing", "Projects without the CUDA build customization",
     "MSBuild passes over their CUDA files without a word.", stops_build},
    {CheckId::customization_version, "customization-version", "CUDA versions that disagree",
     "The build needs each of them installed, and mixes one release's settings or objects with another's.",
     stops_build},
    {CheckId::pdb_path, "pdb-path", "PDB paths that break the command",
     "nvcc splits /Fd at spaces and commas, and takes a final backslash for an escape. Its error names another cause.",
     stops_build},
    {CheckId::debug_in_release, "debug-in-release", "Device debug code in optimized builds",
     "-G turns off the optimization of kernels, which can make them many times slower."},
    {CheckId::flag_drift, "flag-drift", "Flags that differ where they should agree",
     "Shared headers then mean different things in different places, and what was tested is not what ships."},
    {CheckId::proxy_not_in_effect, "proxy-not-in-effect", "Toolkit folders that are set too late",
     "NVIDIA's props read CudaToolkitCustomDir once, so the build silently uses the default nvcc."},
    {CheckId::policy, "policy", "Breaches of the team's policy",
     "The settings name flags and GPUs that every compile must have, or must avoid."},
});

// clang-format on
static_assert(std::ranges::is_sorted(check_table, {}, &CheckInfo::id), "the rows follow the order of CheckId");

}  // namespace

std::span<const CheckInfo> all_checks() { return check_table; }

const CheckInfo& info_of(CheckId id) { return check_table.at(static_cast<std::size_t>(id)); }

CheckId check_named(std::string_view name) {
  const auto found = std::ranges::find(check_table, name, &CheckInfo::name);
  if (found != check_table.end()) return found->id;

  Words names;
  for (const CheckInfo& check : check_table) names.emplace_back(check.name);
  throw Error(unknown_word("check", name, names));
}

}  // namespace shim::audit
