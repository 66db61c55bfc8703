#include "run/build.hpp"

#include <fmt/format.h>

#include "command/paths.hpp"
#include "platform/contents.hpp"
#include "platform/links.hpp"
#include "run/absent.hpp"
#include "run/command.hpp"
#include "run/host_compile.hpp"
#include "run/missing_variables.hpp"
#include "run/path_mapping.hpp"
#include "run/preloading.hpp"
#include "run/variables.hpp"
#include "setup/one_build.hpp"
#include "setup/routes.hpp"
#include "text/windows_line.hpp"
#include "toolkit/forwarding_script.hpp"
#include "toolkit/layout.hpp"
#include "toolkit/locate.hpp"

namespace shim::run {
namespace {

namespace fs = std::filesystem;

// The toolkit that serves where the build names none, or an absent one. A build may bring its own, so there need be
// none.
std::string default_nvcc() {
  for (const std::string_view variable : {"CUDACXX", "CUDA_HOME"}) {
    for (const NamedToolkit& named : toolkits_named_by_variables()) {
      if (named.variable != variable) continue;
      if (const auto nvcc = setup::nvcc_in(named.nvcc)) return *nvcc;
    }
  }
  const std::vector<FoundNvcc> installed = installed_nvccs();
  return installed.empty() ? std::string() : installed.front().path;
}

SessionPlan plan_for(const BuildRequest& request, const Settings& settings) {
  SessionPlan plan{.is_chosen = true, .compat = request.compat || settings.compat};
  if (!request.toolkit.empty()) {
    plan.nvcc = nvcc_of(request.toolkit);
  } else if (!platform::variable("NVCC_SHIM_NVCC").empty() || !settings.nvcc.empty()) {
    plan.nvcc = find_nvcc(settings.nvcc).path;
  } else {
    plan.nvcc = default_nvcc();
    plan.is_chosen = false;
  }
  return plan;
}

bool is_command(const Words& command, std::initializer_list<std::string_view> names) {
  return is_among(lower(stem_of(command.front(), platform::syntax)), names);
}

// Whether putting this folder first on PATH would replace more than a toolkit's programs, as conda's python would.
bool would_hide_other_programs(const fs::path& bin) {
  return std::ranges::any_of(platform::names_in(bin), [&](const std::string& name) {
    const fs::path present = platform::find_program(name);
    const bool is_toolkits = name == "nvcc" || platform::is_file(present.parent_path() / "nvcc.profile");
    return !present.empty() && !is_toolkits && !platform::is_same_file(present, bin / name);
  });
}

// The variables that lead the proxy to this user's settings and journal.
std::map<std::string, std::string> own_variables() {
  std::map<std::string, std::string> variables;
  for (const auto& [name, value] : platform::environment()) {
    if (name.starts_with("NVCC_SHIM_") && name != "NVCC_SHIM_NVCC") variables[name] = value;
  }
  if (variables.contains("NVCC_SHIM_HOME")) return variables;

  variables["XDG_CONFIG_HOME"] = platform::user_folder(platform::Folder::settings).parent_path().string();
  variables["XDG_DATA_HOME"] = platform::user_folder(platform::Folder::data).parent_path().string();
  variables["XDG_CACHE_HOME"] = platform::user_folder(platform::Folder::cache).parent_path().string();
  return variables;
}

}  // namespace

ProxiedBuild::ProxiedBuild(BuildRequest request, const Settings& settings, setup::Progress progress)
    : request_(std::move(request)), progress_(std::move(progress)), plan_(plan_for(request_, settings)) {
  variables_["NVCC_SHIM_NVCC"] = std::nullopt;  // It would override the toolkit of every proxy folder.
  if (plan_.compat) variables_["NVCC_SHIM_COMPAT"] = "1";
  if (!request_.id.empty()) variables_["NVCC_SHIM_BUILD"] = request_.id;

  // The home may be a relative path, and a build changes its directory.
  if (!platform::variable("NVCC_SHIM_HOME").empty()) {
    variables_["NVCC_SHIM_HOME"] = platform::user_folder(platform::Folder::data).string();
  }

  setup::BuildConnection msbuild;
  if (!plan_.nvcc.empty()) {
    // Projects parse and compare the toolkits' variables. MSBuild's hook supplies what they lack.
    if (!is_command(request_.command, {"msbuild", "devenv", "dotnet"})) {
      retarget_variables();
      set_missing_variables();
    }
    arrange_path();
    if (plan_.compat) variables_.merge(variables_for_compat(plan_.nvcc));

    msbuild = setup::connect_build(request_.command, plan_.is_chosen ? plan_.nvcc : "", settings, progress_);
    variables_.insert(msbuild.variables.begin(), msbuild.variables.end());
    append(changes_, msbuild.notes);
  }

  launch_ = launch_of_command(request_.command, value_of("PATH"));
  for (const std::string& argument : msbuild.arguments) {
    launch_.arguments.push_back(argument);
    if (!launch_.raw_arguments.empty()) launch_.raw_arguments += ' ' + quote_for_windows(argument);
  }
  if (can_preload()) open_session();
  launch_.variables = variables_;
}

const setup::ProxyFolder& ProxiedBuild::proxy_folder_of(const std::string& nvcc) {
  if (!proxy_folders_.contains(nvcc)) {
    const setup::ProxyFolder folder = setup::folder_for(nvcc);
    setup::make_folder(folder, false, progress_);
    proxy_folders_.emplace(nvcc, folder);
  }
  return proxy_folders_.at(nvcc);
}

// The nvcc that a variable must name for the build to use that toolkit through the proxy.
std::string ProxiedBuild::reachable(const std::string& nvcc) {
  return can_preload() || is_proxy(nvcc) ? nvcc : proxy_folder_of(nvcc).nvcc().string();
}

// A variable as the build will see it.
std::string ProxiedBuild::value_of(const std::string& variable) const {
  const auto changed = variables_.find(variable);
  return changed != variables_.end() ? changed->second.value_or("") : platform::variable(variable.c_str());
}

void ProxiedBuild::retarget_variables() {
  Words overridden;
  for (const NamedToolkit& named : toolkits_named_by_variables()) {
    const bool is_installed = platform::is_file(named.nvcc);
    const std::string_view absent = is_installed ? "" : absent_toolkit_in(named.nvcc);
    const bool is_other = !platform::is_same_file(setup::nvcc_in(named.nvcc).value_or(""), plan_.nvcc);
    const bool leads_to_nvcc = named.variable != "CUDA_LIB_PATH" && named.variable != "CUDA_INC_PATH";

    if (plan_.is_chosen ? is_other : !absent.empty()) {
      variables_[named.variable] = retargeted(named, leads_to_nvcc ? reachable(plan_.nvcc) : plan_.nvcc);
      overridden.push_back(
          fmt::format("{} ({}{})", named.variable, named.value, is_installed ? "" : ", not installed"));
    } else if (is_installed && leads_to_nvcc && reachable(named.nvcc) != named.nvcc) {
      variables_[named.variable] = retargeted(named, reachable(named.nvcc));
    }
  }
  if (!overridden.empty()) {
    changes_.push_back(fmt::format("{} replaces {}", describe_toolkit(plan_.nvcc), join(overridden, ", ")));
  }

  // A chosen toolkit also replaces the defaults of Makefiles and scripts.
  for (const char* name : root_variables) {
    if (plan_.is_chosen && value_of(name).empty()) variables_[name] = folder_for_variable(name, reachable(plan_.nvcc));
  }
}

// Under the preloaded library, each make is looked at when it starts.
void ProxiedBuild::set_missing_variables() {
  const Words& command = request_.command;
  const bool is_make = is_command(command, {"make", "gmake", "nmake", "mingw32-make"});
  if (is_make && can_preload()) return;

  BuildFiles files =
      is_make ? BuildFiles::of_make(Words(command.begin() + 1, command.end())) : BuildFiles::of_command(command);
  for (const MissingVariable& missing : missing_variables(files, reachable(plan_.nvcc), plan_.is_chosen)) {
    if (variables_.try_emplace(missing.name, missing.value).second) changes_.push_back(missing.reason);
  }
}

void ProxiedBuild::arrange_path() {
  const std::string path = platform::variable("PATH");
  const std::string present = platform::find_program("nvcc").string();
  const bool is_other = present.empty() || (plan_.is_chosen && !platform::is_same_file(present, plan_.nvcc));
  const std::string nvcc = is_other ? plan_.nvcc : present;

  fs::path bin = fs::path(reachable(nvcc)).parent_path();
  const bool goes_first = !present.empty() || !can_preload();
  if (can_preload() && is_other && (!is_named_nvcc(nvcc) || (goes_first && would_hide_other_programs(bin)))) {
    plan_.proxy_folder = proxy_folder_of(nvcc).path.string();
    bin = proxy_folder_of(nvcc).nvcc().parent_path();
  }
  if (!is_other && bin == fs::path(present).parent_path()) return;

  Words folders = goes_first ? Words{bin.string(), path} : Words{path, bin.string()};
  std::erase(folders, "");  // An empty entry would mean the current folder.
  variables_["PATH"] = join(folders, platform::path_separator);
  if (present.empty()) {
    changes_.push_back(fmt::format("PATH has no nvcc, so it gets that of {}", describe_toolkit(nvcc)));
  } else if (is_other) {
    changes_.push_back(fmt::format("{} replaces the nvcc on PATH ({})", describe_toolkit(nvcc), present));
  }
}

// Programs that the library cannot enter get a proxy folder's `bin` on their PATH, which this returns. It must not go
// before a wrapper, which may take flags of its own. The library does without it if it cannot be made.
fs::path ProxiedBuild::proxy_bin_for(const fs::path& nvcc_on_path) {
  if (!is_real_nvcc(nvcc_on_path)) return {};
  try {
    const setup::ProxyFolder& folder = proxy_folder_of(nvcc_on_path.string());
    plan_.proxy_folder = folder.path.string();
    return contains(plan_.proxy_folder, ":") ? fs::path() : folder.nvcc().parent_path();
  } catch (const Error&) {
    return {};
  }
}

// The parts of paths for which a host compiler's arguments may need a change.
Words ProxiedBuild::paths_to_watch(const fs::path& nvcc_on_path) {
  Words watched{std::string(pip_toolkit_mark)};
  if (plan_.compat) append(watched, {"/cuda", "/CUDA", "/nvidia-cuda"});
  if (plan_.compat) append(watched, host_source_extensions());
  if (!plan_.proxy_folder.empty()) watched.push_back(plan_.proxy_folder);

  Words roots{root_in_path(nvcc_on_path.string(), Syntax::posix), root_in_path(plan_.nvcc, Syntax::posix)};
  for (const char* name : root_variables) roots.push_back(value_of(name));
  for (std::string root : roots) {
    root.erase(root.find_last_not_of('/') + 1);

    // Builds name /usr/local/include for other reasons, and a probe must not find CUDA there for a script in its `bin`.
    const fs::path nvcc = nvcc_program_in(fs::path(root) / "bin");
    if (!plan_.compat && behind_forwarding_script(nvcc) != nvcc) continue;

    const Words folders = root.empty() ? Words() : misleading_folders_of(root);
    if (!folders.empty()) add_once(plan_.toolkit_roots, root);
    append_new(watched, folders);
  }
  return watched;
}

void ProxiedBuild::open_session() {
  const fs::path nvcc_on_path = platform::find_program("nvcc", value_of("PATH"));
  const fs::path proxy_bin = proxy_bin_for(nvcc_on_path);
  const Words watched = paths_to_watch(nvcc_on_path);

  plan_.variables = own_variables();
  for (const auto& [name, value] : variables_) {
    if (name.starts_with("NVCC_SHIM_") && value) plan_.variables[name] = *value;
  }

  const fs::path& folder = session_folder_.emplace().path();
  session_.emplace(folder, plan_, watched);
  if (!proxy_bin.empty()) {
    platform::link_folder(proxy_bin, folder / SESSION_PROXY_BIN);
    platform::link_file(nvcc_on_path, folder / SESSION_PATH_NVCC);
  }

  variables_[SESSION_VARIABLE] = folder.string();
  variables_["LD_PRELOAD"] = preload_list_with(platform::Library::preload);
}

}  // namespace shim::run
