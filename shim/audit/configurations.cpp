// Turns each configuration of a Visual Studio project into a build, and runs its checks.
#include <fmt/format.h>

#include <algorithm>

#include "audit/checks/checks.hpp"
#include "audit/session.hpp"
#include "audit/spellings.hpp"
#include "toolkit/libraries.hpp"

namespace shim::audit {
namespace {

using msbuild::Configuration;

// The name that Visual Studio shows.
std::string name_of_project(const msbuild::Project& project) {
  const msbuild::Value& name = project.configurations.front().property("ProjectName");
  return name.is_written() && name.known() && !name.plain().empty() ? name.plain() : project.name;
}

// The configurations of solutions that build this one. The result is empty if they build only others of the project.
std::optional<Words> solutions_building(const Configuration& configuration,
                                        const std::vector<Membership>& memberships) {
  Words built_under;
  bool is_chosen_by_name = memberships.empty();
  for (const auto& [solution, configurations] : memberships) {
    is_chosen_by_name = is_chosen_by_name || configurations.empty();
    for (const auto& [outer, inner] : configurations) {
      if (equal_ignoring_case(inner, configuration.label())) built_under.push_back(solution + '|' + outer);
    }
  }
  return built_under.empty() && !is_chosen_by_name ? std::nullopt : std::optional(built_under);
}

bool has_cuda_settings(const Configuration& configuration) {
  const auto values = configuration.definitions.find("CudaCompile");
  return values != configuration.definitions.end() &&
         std::ranges::any_of(values->second, [](const auto& entry) { return entry.second.is_written(); });
}

// The nvcc commands among the lines of a custom build step or rule.
std::vector<msbuild::ItemCommand> commands_in(const msbuild::CommandStep& step) {
  std::vector<msbuild::ItemCommand> commands;
  for (const std::string_view line : step.runs_nvcc ? split(step.text, "\r\n&") : std::vector<std::string_view>()) {
    Call call = call_from_line(trim(line), Syntax::windows);
    const std::string program = lower(call.program);
    if (!program.ends_with("nvcc") && !program.ends_with("nvcc.exe") && !contains(program, "nvccpath")) continue;
    commands.push_back(
        {.call = std::move(call), .place = step.place, .settings = {{"Command", std::string(line), &step.value}}});
  }
  return commands;
}

// Fills in the build of one configuration, and adds its findings and gaps to the session.
class ConfigurationAudit {
 public:
  ConfigurationAudit(AuditSession& session, const msbuild::Project& project, const Configuration& configuration,
                     Build& build)
      : session_(session),
        project_(project),
        configuration_(configuration),
        build_(build),
        toolkit_(session.toolkit_for(configuration.cuda)),
        needs_(msbuild::needs_with_copies(configuration)),
        folder_(msbuild::folder_of(project.path)) {}

  void run(const Configuration& as_written) {
    describe_build();
    const ProjectView view{project_, configuration_,   build_,           compiles_,       as_written,
                           needs_,   session_.options, session_.sources, *session_.files, session_.disk};

    // Visual Studio gives every new project a Win32 configuration. One that nobody uses needs no second finding.
    FindingList found;
    check_32_bit_platform(view, found);
    build_.rejected = !found.empty() && found[0].severity == Severity::error;
    const bool is_leftover = build_.rejected || (!found.empty() && !has_cuda_settings(configuration_));
    const bool has_64_bit = !std::ranges::all_of(project_.configurations, msbuild::is_32_bit);
    build_.is_unused_32_bit = is_leftover && is_32_bit(configuration_) && has_64_bit;

    if (!build_.is_unused_32_bit) {
      for (const auto check : project_checks) check(view, found);
      const auto lacks_rules = [](const Finding& finding) {
        return finding.check == CheckId::customization_missing && finding.severity == Severity::error;
      };
      build_.uses_cuda = build_.uses_cuda || std::ranges::any_of(found, lacks_rules);

      check_commands(found);
      note_gaps();
      if (session_.options.cuda.known() && build_.uses_cuda) note_sources();
    }
    for (Finding& finding : found) session_.findings.add(std::move(finding), build_);
  }

 private:
  std::vector<AuditedCommand> audited(std::vector<msbuild::ItemCommand> commands) const {
    return to_audit(std::move(commands), configuration_, toolkit_, *build_.settings, *session_.files);
  }

  WrittenSetting written_setting(const msbuild::Value& value) const {
    if (!session_.options.cuda.known() || !value.is_written()) return {};
    return {value.plain(), value.place(), spellings_in(value, value.plain(), *session_.files)};
  }

  void describe_build() {
    build_.cuda = toolkit_.version;
    if (const auto* import = imported_customization(configuration_, false)) build_.cuda_place = import->place;
    build_.linking = linking_of(project_, configuration_, session_.disk);
    build_.toolset = written_setting(needs_.toolset);
    const msbuild::Value& type = configuration_.property("ConfigurationType");
    if (session_.options.cuda.known() && needs_.toolset.origins.empty() && type.is_written() &&
        configuration_.unread_imports.empty()) {
      // A project that names no toolset is from Visual Studio 2010, and gets that one's.
      build_.toolset = {"v100", type.place(), {}, find_in_element(type.place(), "<ConfigurationType", *session_.files)};
    }
    build_.sdk = written_setting(needs_.sdk);

    if (imported_customization(configuration_, true) != nullptr || !configuration_.unread_imports.empty()) {
      compiles_ = audited(cuda_commands(project_, configuration_, toolkit_.version));
    }
    host_compiles_ = audited(host_commands(configuration_));
    for (const AuditedCommand& compile : compiles_) build_.cuda_files.push_back(profile_of(compile));
    for (const AuditedCommand& compile : host_compiles_) build_.cpp_files.push_back(host_profile_of(compile));

    const auto is_of_cuda = [](const std::string& name) { return find_cuda_library(name) != nullptr; };
    build_.runs_nvcc = std::ranges::any_of(needs_.steps, &msbuild::CommandStep::runs_nvcc);
    build_.uses_cuda = !compiles_.empty() || build_.cuda_place.line != 0 || build_.runs_nvcc ||
                       std::ranges::any_of(build_.linking.libraries, is_of_cuda) || links_cuda_by_pragma();
  }

  // Only the sources of a project that names a toolkit's folder are worth reading for this.
  bool links_cuda_by_pragma() const {
    if (needs_.toolkit_paths.empty()) return false;
    const auto is_of_cuda = [](const sources::Mention& library) {
      return !library.conditional && find_cuda_library(msbuild::library_name(library.name)) != nullptr;
    };
    return std::ranges::any_of(session_.sources.of(build_), [&](const ProjectSource& source) {
      return source.compiled && std::ranges::any_of(source.file->outline.libraries, is_of_cuda);
    });
  }

  void check_commands(FindingList& found) {
    for (std::size_t i = 0; i < compiles_.size(); ++i) {
      FindingList own = check_command(compiles_[i]);
      check_retry_flags(compiles_[i], session_.retry_flags_of(compiles_[i].sources, folder_), own);
      for (Finding& finding : own) {
        build_.rejected = build_.rejected || rejects_command(finding);
        session_.findings.add(std::move(finding), build_, &build_.cuda_files[i]);
      }
    }

    std::vector<msbuild::ItemCommand> others;
    if (!compiles_.empty()) others = device_link_commands(configuration_);
    for (const msbuild::CommandStep& step : needs_.steps) append(others, commands_in(step));
    for (const AuditedCommand& command : audited(std::move(others))) {
      check_supported_architectures(command, found);
      check_accepted_flags(command, found);
    }
  }

  void note_gaps() {
    if (!build_.uses_cuda) return;
    for (const Place& import : configuration_.unread_imports) {
      session_.add_gap({import, "the imported file was not found, and it may set anything",
                        "Restore it, or give the properties in its path with `-p NAME=VALUE`."},
                       &build_);
    }

    for (const AuditedCommand& compile : compiles_) {
      for (const std::string_view setting : {"CodeGeneration", "AdditionalOptions"}) {
        const SettingFlags& flags = *compile.flags_of(setting);
        if (flags.known || !flags.value->is_written()) continue;
        const std::string_view name = between(flags.value->text, "$(", ")");
        session_.add_gap({flags.value->place(), fmt::format("{} depends on `$({})`, which is not known", setting, name),
                          "Give the property with `-p NAME=VALUE`."},
                         &build_);
      }
    }
  }

  void note_sources() {
    const auto add_group = [&](const AuditedCommand& compile, const Words& sources, bool is_cuda) {
      SourceGroup group = source_group_of(compile, sources, folder_, is_cuda, session_.disk);
      for (const std::string& name : build_.files->include_folders) {
        if (const auto path = session_.disk.find(folder_, name)) group.compilation.include_folders.push_back(*path);
      }
      build_.source_groups.push_back(std::move(group));
    };

    Words others = build_.files->compiled;
    for (const AuditedCommand& compile : compiles_) add_group(compile, compile.sources, true);
    std::erase_if(others, [](const std::string& name) { return ends_with_ignoring_case(name, ".cu"); });
    if (host_compiles_.empty()) return;
    add_group(host_compiles_.front(), others, false);

    // A .cu file of any other type is compiled by a custom build step or a rule of the project's own.
    Words custom;
    for (const msbuild::Item& item : configuration_.items) {
      const bool is_inert = is_among(lower(item.type), {"none", "clinclude", "clcompile", "text", "cudacompile"});
      if (!is_inert && configuration_.builds(item) && ends_with_ignoring_case(item.include, ".cu"))
        custom.push_back(item.include);
    }
    add_group(host_compiles_.front(), custom, true);
  }

  AuditSession& session_;
  const msbuild::Project& project_;
  const Configuration& configuration_;
  Build& build_;
  const Toolkit& toolkit_;
  const msbuild::Needs needs_;
  const std::string folder_;
  std::vector<AuditedCommand> compiles_;
  std::vector<AuditedCommand> host_compiles_;
};

// The reader gives --cuda's release to a property that names the imports, which hides the release that is written.
std::optional<msbuild::Project> read_as_written(const msbuild::Project& project, msbuild::EvaluationRequest request,
                                                msbuild::Disk& disk) {
  const auto has_property = [](const msbuild::Customization& import) { return !import.version_property.empty(); };
  if (!request.cuda.known() || std::ranges::none_of(project.configurations.front().customizations, has_property))
    return std::nullopt;

  request.cuda = {};
  msbuild::Project written = msbuild::read_project(project.path, request, disk);
  return written.configurations.size() == project.configurations.size() ? std::optional(std::move(written))
                                                                        : std::nullopt;
}

}  // namespace

void add_project(AuditSession& session, const msbuild::Project& project, const msbuild::EvaluationRequest& request,
                 const std::vector<Membership>& memberships) {
  const std::optional<msbuild::Project> written = read_as_written(project, request, session.disk);
  std::shared_ptr<const msbuild::ProjectFiles> files;

  for (std::size_t i = 0; i < project.configurations.size(); ++i) {
    const Configuration& configuration = project.configurations[i];
    std::optional<Words> built_under = solutions_building(configuration, memberships);
    if (!built_under) continue;

    // Most configurations list the same files, which are then looked up only once.
    msbuild::ProjectFiles own = files_of(configuration);
    if (!files || *files != own) files = std::make_shared<const msbuild::ProjectFiles>(std::move(own));

    Build& build = session.add_build({.project = name_of_project(project),
                                      .path = project.path,
                                      .configuration = configuration.label(),
                                      .settings = &session.settings_for(msbuild::folder_of(project.path)),
                                      .files = files,
                                      .solution = memberships.empty() ? "" : memberships.front().solution,
                                      .built_under = std::move(*built_under)});
    ConfigurationAudit(session, project, configuration, build)
        .run(written ? written->configurations[i] : configuration);
  }
}

}  // namespace shim::audit
