// The check platform-32-bit finds 32-bit CUDA code that the toolkit cannot compile or link.
#include <fmt/format.h>

#include "audit/checks/checks.hpp"
#include "toolkit/msvc_versions.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::audit {

void check_32_bit_platform(const ProjectView& view, FindingList& found) {
  if (view.compiles.empty()) return;
  if (!is_32_bit(view.configuration)) {
    for (const AuditedCommand& compile : view.compiles) {
      if (!asks_for_32_bits(compile.command) || !compile.command.has("compile") || !compile.knows({})) continue;
      found.push_back({CheckId::platform_32_bit, Severity::error, compile.origin_of({"machine 32", "m32"}).place,
                       "CUDA files are compiled as 32-bit code in a 64-bit configuration",
                       "Set the CUDA rule's Target Machine Platform to x64, and remove any `-m32`."});
    }
    return;
  }

  const Version cuda = view.build.cuda;
  const int msvc = first_msvc_of_toolset("v" + view.configuration.property("PlatformToolsetVersion").text);
  Finding finding{CheckId::platform_32_bit, Severity::error, view.configuration.place};
  finding.fix = "Build for x64, and remove the Win32 configurations in the Configuration Manager.";
  finding.once_a_project = true;
  if (cuda >= first_without_32_bits) {
    finding.message = fmt::format("CUDA {} cannot compile for Win32", to_string(cuda));
  } else if (is_msvc_too_new_for_32_bits(msvc, cuda)) {
    finding.message = fmt::format("CUDA {} compiles for Win32 only with Visual Studio 2013 or older", to_string(cuda));
  } else if (cuda >= first_with_few_32_bit_libraries) {
    finding.severity = Severity::note;
    finding.message =
        fmt::format("CUDA {} has few of its libraries for Win32, and CUDA 12 cannot compile for it", to_string(cuda));
  } else {
    return;
  }
  found.push_back(std::move(finding));
}

}  // namespace shim::audit
