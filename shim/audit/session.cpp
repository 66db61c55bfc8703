#include "audit/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "audit/checks/checks.hpp"
#include "command/paths.hpp"
#include "rules/repair.hpp"
#include "toolkit/releases.hpp"

namespace shim::audit {
namespace {

void check_ignores(const Settings& settings) {
  for (const Ignore& ignore : settings.ignores) {
    for (const std::string& name : ignore.checks) check_named(name);
  }
}

bool is_known_release(Version cuda) { return release_of(cuda).version == cuda; }

// An edit to a file that a tool writes would be lost the next time that the tool runs.
void keep_lasting_remedies(Finding& finding, const buildfiles::TextFiles& files) {
  const auto is_in_generated_file = [&](const Remedy& remedy) { return is_generated(files.file_at(remedy.position)); };
  if (std::ranges::none_of(finding.remedies, is_in_generated_file)) return;

  finding.remedies.clear();
  finding.fix += " The file is generated, so change what it is made from.";
}

// A solution may itself build a library under a name that CUDA has given up.
bool is_about_own_library(const Finding& finding, const Builds& builds) {
  const auto makes_it = [&](const Build& build) { return equal_ignoring_case(build.linking.output, finding.cause); };
  return finding.check == CheckId::removed_library && std::ranges::any_of(builds, makes_it);
}

void check_includes_of_retries(AuditSession& session) {
  for (const Build& build : session.builds) {
    FindingList found;
    for (const SourceGroup& group : build.source_groups) {
      for (const std::string& path : group.paths) {
        check_lost_includes(session.sources.tree().read(path), session.retry_flags_of({path}, ""), *session.files,
                            found);
      }
    }
    for (Finding& finding : found) session.findings.add(std::move(finding), build);
  }
}

void note_unread_sources(AuditSession& session) {
  for (Build& build : session.builds) {
    std::set<std::string> missing;
    for (const SourceGroup& group : build.source_groups) {
      for (const std::string& path : group.paths) {
        if (!session.sources.tree().read(path).is_read) session.add_gap(unread_source_gap(path), &build);
      }
      if (group.severity == Severity::error) missing.insert(group.missing.begin(), group.missing.end());
    }

    if (missing.empty()) continue;
    session.add_gap({{build.path},
                     "it compiles sources that are not there: " + first_few({missing.begin(), missing.end()}, 2),
                     "Check out or generate them, then audit again."},
                    &build);
  }
}

void show_from(const std::string& directory, std::string& path) {
  if (!is_absolute(path, platform::syntax)) return;
  std::string relative = relative_to(directory, path, platform::syntax);
  if (!relative.starts_with("..")) path = std::move(relative);
}

}  // namespace

// Sources are searched for removed APIs only under --cuda.
AuditSession::AuditSession(const Options& given)
    : options(given), sources(disk, given.cuda.known() ? sources::Landmarks::kept : sources::Landmarks::left_out) {
  check_ignores(given.settings);
}

const Toolkit& AuditSession::toolkit_for(Version own) {
  const Version version = options.cuda.known() ? options.cuda : own;
  const auto [entry, is_new] = toolkits_.try_emplace(version);
  if (is_new) entry->second = toolkit_of_release(version);
  return entry->second;
}

const Settings& AuditSession::settings_for(const std::string& folder) {
  const auto file = disk.find_above(folder, "nvcc-shim.toml");
  if (!file) return options.settings;
  const auto [entry, is_new] = settings_.try_emplace(*file, options.settings);
  if (is_new) {
    const Settings own = load_settings(msbuild::folder_of(*file), rules::rule_names());
    check_ignores(own);
    append_new(entry->second.required_flags, own.required_flags);
    append_new(entry->second.forbidden_flags, own.forbidden_flags);
    append_new(entry->second.required_gpus, own.required_gpus);
    append(entry->second.ignores, own.ignores);
  }
  return entry->second;
}

void AuditSession::add_unreadable(const Place& place, std::string_view reason, Severity severity) {
  const Build file{.path = place.file, .settings = &settings_for(msbuild::folder_of(place.file))};
  findings.add(
      {CheckId::unreadable, severity, place, std::string(reason), "Mend the file or leave it out, then audit again."},
      file);
}

void AuditSession::add_gap(Gap gap, Build* build) {
  if (build != nullptr) build->has_gaps = true;
  gaps.insert(std::move(gap));
}

Build& AuditSession::add_build(Build build) {
  build.number = builds.size();
  return builds.emplace_back(std::move(build));
}

Words AuditSession::retry_flags_of(const Words& names, const std::string& folder) const {
  Words flags;
  for (const std::string& name : options.retry_flags.empty() ? Words() : names) {
    const auto found = options.retry_flags.find(path_key(msbuild::full_path(folder, name), platform::syntax));
    if (found != options.retry_flags.end()) append_new(flags, found->second);
  }
  return flags;
}

void AuditSession::check_builds() {
  connect_projects(builds);
  for (const auto check : build_checks) check(builds, sources, findings);
  check_toolsets(builds, options, findings);

  std::vector<const Build*> all;
  for (const Build& build : builds) all.push_back(&build);
  check_sources(all, sources, *files, findings);
  note_unread_sources(*this);
  if (!options.retry_flags.empty()) check_includes_of_retries(*this);

  for (Build& build : builds) {
    if (!build.uses_cuda || build.is_optional || (build.cuda.known() && is_known_release(build.cuda))) continue;
    if (build.cuda.known()) {
      add_gap({{},
               fmt::format("CUDA {} is not a release that this program knows, so it was judged as {}",
                           to_string(build.cuda), to_string(release_of(build.cuda).version)),
               "Check the number, or get a newer nvcc-shim."},
              &build);
    } else {
      add_gap({{build.path}, "it does not show which CUDA release builds it", "Name one with `--cuda X.Y`."}, &build);
    }
  }
}

Report AuditSession::finish() {
  sources.clear();  // The report takes their place in memory.

  Report report{.cuda = options.cuda, .gaps = {gaps.begin(), gaps.end()}, .commands = commands, .files = files};
  findings.move_to(report);
  std::erase_if(report.findings, [&](const Finding& finding) { return is_about_own_library(finding, builds); });
  for (Finding& finding : report.findings) keep_lasting_remedies(finding, *files);
  add_rows(report, builds);
  add_statuses(report, builds);
  report.built_files = built_files;

  for (Finding& finding : report.findings) show_from(options.directory, finding.place.file);
  for (Row& row : report.rows) show_from(options.directory, row.path);
  for (ProjectStatus& project : report.projects) show_from(options.directory, project.path);
  for (BuiltFileReport& file : report.built_files) show_from(options.directory, file.path);
  for (Gap& gap : report.gaps) show_from(options.directory, gap.place.file);
  return report;
}

}  // namespace shim::audit
