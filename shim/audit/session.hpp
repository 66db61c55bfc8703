// The state of one audit, which its inputs add to.
#pragma once

#include <map>
#include <set>
#include <string>

#include "audit/audit.hpp"
#include "audit/findings.hpp"
#include "audit/sources.hpp"

namespace shim::audit {

// Holds what has been read and found so far, and the caches that all inputs share.
class AuditSession {
 public:
  explicit AuditSession(const Options& given);

  // The toolkit that --cuda names, or without that option the given one.
  const Toolkit& toolkit_for(Version own);
  const Settings& settings_for(const std::string& folder);
  void add_unreadable(const Place& place, std::string_view reason, Severity severity = Severity::error);

  // The gap leaves it open whether `build` builds.
  void add_gap(Gap gap, Build* build = nullptr);

  Build& add_build(Build build);

  // The flags that the proxy has had to add for any of these files.
  Words retry_flags_of(const Words& names, const std::string& folder) const;

  // Runs the checks that need all builds. It is called once, after the last input and before `finish`.
  void check_builds();
  Report finish();

  const Options& options;
  msbuild::Disk disk;
  SourceIndex sources;
  std::shared_ptr<buildfiles::TextFiles> files = std::make_shared<buildfiles::TextFiles>();
  Builds builds;
  std::vector<BuiltFileReport> built_files;
  std::set<Gap> gaps;
  FindingCollector findings;
  std::size_t commands = 0;

 private:
  std::map<Version, Toolkit> toolkits_;
  std::map<std::string, Settings> settings_;  // The key is the path of the nearest nvcc-shim.toml.
};

// A solution that lists a project, and the configuration that it builds under each of its own.
struct Membership {
  std::string solution;
  std::map<std::string, std::string> configurations;
};

// Audits the configurations of one project that its solutions build. `request` is what it was read with.
void add_project(AuditSession& session, const msbuild::Project& project, const msbuild::EvaluationRequest& request,
                 const std::vector<Membership>& memberships);

// Audits the projects, and those of the solutions. The paths are full ones.
void add_projects(AuditSession& session, const Words& solutions, const Words& projects);

// These audit the commands of a log or compile database, and those of the journal. They throw Error.
void add_commands(AuditSession& session, const std::string& path);
void add_records(AuditSession& session, const Journal& journal);

// Audits an object, a library, a program or a wheel.
void add_built_file(AuditSession& session, const std::string& path);

// Audits Makefiles, CMake and Meson projects and setup.py.
void add_scripts(AuditSession& session, const Words& paths);
bool mentions_cuda(buildfiles::TextFiles& files, const std::string& path);

// Whether a file of this name is a C, C++ or CUDA source or header.
bool is_source_name(std::string_view name);

// The sources, whose names are seen from `folder`, as this command compiles them.
SourceGroup source_group_of(const AuditedCommand& compile, const Words& sources, const std::string& folder,
                            bool is_cuda, msbuild::Disk& disk);

Gap unread_source_gap(const std::string& path);

// Searches those of the sources that no build has reached. `roots` are the folders that hold them.
void check_loose_sources(AuditSession& session, const Words& paths, const Words& roots);

// Adds the verdict on each project. The findings and the rows must be in the report.
void add_statuses(Report& report, const Builds& builds);

// Adds a row for each build, with its flags and GPUs.
void add_rows(Report& report, const Builds& builds);

}  // namespace shim::audit
