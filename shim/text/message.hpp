// What the proxy says during a build, in the forms that MSBuild and other build tools parse.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace shim {

// The number of an error or warning, printed as SHIMnnnn. A released code keeps its meaning. The numbers from 3000
// belong to the kinds of failure in diagnose/.
enum class Code {
  none = 0,
  no_nvcc = 1001,
  invalid_settings = 1002,
  proxy_loop = 1003,
  cannot_start = 1004,
  foreign_settings = 1005,
  no_architecture_left = 1006,
  architectures_changed = 2001,
  architectures_replaced = 2002,
  architectures_narrowed = 2003,
  standard_changed = 2004,
  relaxed_constexpr_added = 2005,
  preprocessor_changed = 2006,
  safety_check_lifted = 2007,
  host_compiler_chosen = 2008,
  rule_changed_target = 2009,
  layout_for_host_only = 2010,
  library_replaced = 2011,
  warp_lockstep = 2020,
  string_symbol = 2021,
  vendored_library_skipped = 2029,
  project_retargeted = 2040,
  include_added = 2060,
  template_stubs_restored = 2061,
};

// A code with its short description, as the manual lists it.
struct CodeTitle {
  Code code;
  std::string_view title;
};

std::span<const CodeTitle> code_titles();

std::string name_of(Code code);  // For example, "SHIM2001".

// Each gives one printable line with its line feed. `origin` may be a place, such as `k.cu(12)`.
std::string error_line(Code code, std::string_view text, std::string_view origin = "nvcc-shim");
std::string warning_line(Code code, std::string_view text, std::string_view origin = "nvcc-shim");

// Gives a line that MSBuild takes for neither an error nor a warning, whatever `text` holds.
std::string note_line(std::string_view text);

// Whether MSBuild would list this line of output as an error, which fails its task even on exit code 0.
bool is_error_line(std::string_view line);

}  // namespace shim
