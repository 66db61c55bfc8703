// The checks of an audit, as users name them and as reports explain them.
#pragma once

#include <span>
#include <string_view>

namespace shim::audit {

// Reports list the findings of one severity in this order.
enum class CheckId {
  unreadable,
  toolkit_import,
  toolkit_path,
  host_compiler,
  windows_sdk,
  unsupported_architecture,
  rejected_flag,
  retry_flag,
  library_standard,
  removed_api,
  string_symbol,
  dll_copy,
  no_ptx,
  mixed_architectures,
  runtime_mismatch,
  missing_library,
  removed_library,
  platform_32_bit,
  cu_not_compiled,
  customization_missing,
  customization_version,
  pdb_path,
  debug_in_release,
  flag_drift,
  proxy_not_in_effect,
  policy,
};

// What a report says of a check as a whole.
struct CheckInfo {
  CheckId id;
  std::string_view name;  // As --ignore and the JSON report spell it.
  std::string_view title;
  std::string_view why;      // What happens if the finding is left as it is.
  bool stops_build = false;  // Its errors stop the build, and its warnings may.
};

std::span<const CheckInfo> all_checks();
const CheckInfo& info_of(CheckId id);
inline std::string_view name_of(CheckId id) { return info_of(id).name; }

// Throws Error, with the nearest name, if there is no such check.
CheckId check_named(std::string_view name);

}  // namespace shim::audit
