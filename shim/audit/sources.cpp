#include "audit/sources.hpp"

#include "command/paths.hpp"

namespace shim::audit {

std::string name_key(std::string_view path) { return lower(file_name(path, Syntax::windows)); }

SourceIndex::SourceIndex(msbuild::Disk& disk, sources::Landmarks landmarks)
    : disk_(disk),
      tree_([&disk](const std::string& folder, const std::string& name) { return disk.find(folder, name); },
            landmarks) {}

void SourceIndex::clear() {
  reached.clear();
  projects_.clear();
  tree_.clear();
}

std::set<std::string> SourceIndex::cu_files_named(const Build& build) {
  std::set<std::string> names;
  for (const ProjectSource& source : of(build)) {
    for (const std::string& path : source.file->outline.cu_files) names.insert(name_key(path));
  }
  return names;
}

const std::vector<ProjectSource>& SourceIndex::of(const Build& build) {
  const auto [entry, is_new] = projects_.try_emplace(build.files);
  std::vector<ProjectSource>& found = entry->second;
  if (!is_new || !build.files) return found;

  std::set<std::string> paths;
  std::map<std::pair<std::string, std::string>, bool> searches;  // Many files include the same headers.
  const auto add = [&](const std::string& folder, const std::string& name, bool compiled) {
    const auto [search, is_first] = searches.try_emplace({folder, name});
    if (!is_first) return search->second;

    const auto path = disk_.find(folder, name);
    if (path && paths.insert(*path).second) found.push_back({&tree_.read(*path), compiled});
    return search->second = path.has_value();
  };

  const std::string folder = msbuild::folder_of(build.path);
  for (const std::string& name : build.files->compiled) add(folder, name, true);
  for (const std::string& name : build.files->others) add(folder, name, false);

  // Only the listed files look into the include folders, which may hold all of Boost.
  const std::size_t listed = found.size();
  for (std::size_t i = 0; i < found.size(); ++i) {
    const SourceFile& file = *found[i].file;
    for (const sources::Mention& include : file.outline.includes) {
      bool exists = add(msbuild::folder_of(file.path), include.name, false) || add(folder, include.name, false);
      for (const std::string& other : build.files->include_folders) {
        exists = exists || (i < listed && add(folder, other + "/" + include.name, false));
      }
    }
  }
  return found;
}

}  // namespace shim::audit
