#include "host/environment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "command/paths.hpp"
#include "host/ccbin.hpp"
#include "host/vcvars.hpp"
#include "host/visual_studio.hpp"
#include "toolkit/msvc_versions.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::host {
namespace {

std::string without_space(const std::filesystem::path& folder) {
  if (!platform::is_folder(folder)) return {};
  const std::string name = contains(folder.string(), " ") ? platform::short_path(folder) : folder.string();
  return contains(name, " ") ? "" : name;
}

std::string usable_temp(std::string_view current) {
  if (std::string same = without_space(current); !same.empty()) return same;
  if (const auto cache = platform::user_folder(platform::Folder::cache); !cache.empty()) {
    std::error_code read_only;
    std::filesystem::create_directories(cache / "temp", read_only);
    if (std::string own = without_space(cache / "temp"); !own.empty()) return own;
  }
  return without_space(platform::variable("SystemRoot") + "\\Temp");
}

bool targets_wrongly(const Command& command, const Msvc& msvc) {
  return msvc.target == "x86" && !asks_for_32_bits(command);
}

// Old custom build steps pass `-ccbin "$(VCInstallDir)bin"`, a folder that Visual Studio has not had since 2017.
bool names_former_bin_folder(const Command& command) {
  const std::string folder = slashed(resolve("", ccbin_of(command), Syntax::windows));
  const auto ends_folder = [&](const char* end) { return folder.ends_with(end); };
  return std::ranges::any_of(std::array{"/vc/bin", "/vc/bin/amd64", "/vc/bin/x86_amd64"}, ends_folder) &&
         compiler_of(command).empty();
}

// The compiler of the same installation that is on PATH takes that folder's place. Under MSBuild it is the project's.
std::optional<Msvc> successor_of_bin_folder(const Command& command) {
  const std::optional<Msvc> on_path = msvc_at(platform::find_program("cl", command.call().variable("PATH")).string());
  const std::string folder = slashed(resolve("", ccbin_of(command), Syntax::windows));
  if (!on_path || !folder.starts_with(slashed(on_path->root) + '/')) return std::nullopt;
  return targets_wrongly(command, *on_path) ? for_x64(*on_path) : on_path;
}

// With -ccbin, only that toolset is right. Without it, the one on PATH is, unless it builds for x86; then one that the
// toolkit accepts is looked for.
std::optional<Msvc> right_msvc(const Command& command, const Toolkit& toolkit) {
  if (names_former_bin_folder(command)) return successor_of_bin_folder(command);

  const std::string cl = compiler_of(command);
  std::optional<Msvc> current = msvc_at(cl);
  if (current && !targets_wrongly(command, *current)) return current;
  std::optional<Msvc> sibling = current ? for_x64(*current) : std::nullopt;
  if (names_a_place(ccbin_of(command), Syntax::windows) || (!cl.empty() && !current)) return sibling;
  if (!ccbin_of(command).empty() && !equal_ignoring_case(stem_of(ccbin_of(command), Syntax::windows), "cl")) return {};
  if (asks_for_32_bits(command)) return std::nullopt;

  if (sibling && go_together(*sibling, toolkit)) return sibling;
  const std::optional<Msvc> best = best_msvc_for(toolkit);
  return best && (!sibling || go_together(*best, toolkit)) ? best : sibling;
}

void use_local_environment(Edit& edit, const Command& command, const Toolkit& toolkit, const Msvc& msvc) {
  if (command.has("use-local-env")) return;
  edit.added.emplace_back("--use-local-env");
  if (toolkit.version < first_without_cl_version && !command.has("cl-version")) {
    // --cl-version knows no year after 2017, and a compiler outside the usual folder is taken to be 2015's.
    const int year = msvc.version == 0 ? 2015 : std::min(visual_studio_year_of(msvc.version), 2017);
    append(edit.added, {"--cl-version", std::to_string(year)});
  }
}

std::string reason_for_vcvars(const Command& command, const Msvc& msvc, const std::string& first_on_path,
                              bool is_first) {
  const std::optional<Msvc> other = msvc_at(first_on_path);
  std::string_view cause = "another cl.exe is first on PATH";
  if (other && targets_wrongly(command, *other)) cause = "the cl.exe on PATH targets x86";
  if (is_first) cause = "INCLUDE is not set";
  if (first_on_path.empty()) cause = "cl.exe is not on PATH";
  return fmt::format("{}, so nvcc runs in the environment of {}", cause, msvc.cl);
}

bool is_compiler(const Msvc& msvc, const std::string& cl, const Call& call) {
  return path_key(call.path_of(cl), Syntax::windows) == path_key(msvc.cl, Syntax::windows);
}

// With --use-local-env, nvcc compares -ccbin with the folder of the cl.exe on PATH.
void align_ccbin(Edit& edit, const Command& command, const Msvc& msvc) {
  const std::string_view ccbin = ccbin_of(command);
  if (!names_a_place(ccbin, Syntax::windows)) return;
  const bool compared = command.has("use-local-env") || !edit.added.empty();
  const bool ends_in_slash = ccbin.ends_with('\\') || ccbin.ends_with('/');
  const bool is_other = !is_compiler(msvc, compiler_of(command), command.call());
  if (!is_other && !(ends_in_slash && compared)) return;
  set_ccbin(edit, command, std::string(parent_of(msvc.cl, Syntax::windows)));
  if (!edit.reason.empty()) edit.reason += "; ";
  if (!is_other) {
    edit.reason += "nvcc refuses a -ccbin that ends in a slash";
  } else if (names_former_bin_folder(command)) {
    edit.reason += "-ccbin named a folder that this Visual Studio does not have, so it names the cl.exe on PATH";
  } else {
    edit.reason += "-ccbin named the compiler for x86";
  }
}

}  // namespace

Edits mend_variables(const Command& command) {
  const Call& call = command.call();
  Edits edits;
  Edit temp;
  for (const char* name : {"TEMP", "TMP"}) {
    const std::string_view value = call.variable(name);
    if (!contains(value, " ") && !(call.variable("TEMP").empty() && call.variable("TMP").empty())) continue;
    const std::string folder = usable_temp(value);
    if (folder.empty()) continue;
    temp.variables[name] = folder;
    temp.reason = fmt::format("nvcc needs a temporary folder without a space in its name, so it gets {}", folder);
  }
  if (!temp.variables.empty()) edits.push_back(temp);

  const std::string_view path = call.variable("PATH");
  const auto has_stray_quote = [](std::string_view folder) { return std::ranges::count(folder, '"') % 2 != 0; };
  if (contains(path, "\"") && std::ranges::any_of(split(path, ";"), has_stray_quote)) {
    Edit& edit = edits.emplace_back();
    edit.reason = "a stray quote in PATH hides the folders after it and breaks vcvars, so the quotes were removed";
    edit.variables["PATH"] = replace_all(path, "\"", "");
  }
  return edits;
}

Edits enter_msvc_environment(const Command& command, const Toolkit& toolkit) {
  const Call& call = command.call();
  const std::optional<Msvc> msvc = right_msvc(command, toolkit);
  if (!msvc) return {};
  const std::string first = platform::find_program("cl", call.variable("PATH")).string();
  const bool is_first = !first.empty() && is_compiler(*msvc, first, call);
  const bool has_headers = !call.variable("INCLUDE").empty();

  Edit edit;
  if (is_first && (has_headers || !command.has("use-local-env"))) {
    // MSBuild gives the device link the right environment, but not the option that makes nvcc trust it.
    if (command.phase() == Phase::device_link && has_headers) use_local_environment(edit, command, toolkit, *msvc);
    if (!edit.added.empty()) edit.reason = "the environment is right already, so nvcc need not run vcvars again";
  } else if (platform::is_file(msvc->vcvarsall())) {
    const std::string temp(call.variable(call.variable("TEMP").empty() ? "TMP" : "TEMP"));
    for (const auto& [name, value] : msvc_variables(*msvc, call.environment, temp)) edit.variables[name] = value;
    use_local_environment(edit, command, toolkit, *msvc);
    edit.reason = reason_for_vcvars(command, *msvc, first, is_first);
  } else {
    return {};
  }

  align_ccbin(edit, command, *msvc);
  if (edit.reason.empty()) return {};
  return {edit};
}

}  // namespace shim::host
