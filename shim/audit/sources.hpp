// The source files of the audited projects, which tell what a project file cannot.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "audit/build.hpp"
#include "msbuild/disk.hpp"
#include "sources/source_tree.hpp"

namespace shim::audit {

using sources::SourceFile;

// A file of one project, which either compiles it or only lists or includes it.
struct ProjectSource {
  const SourceFile* file = nullptr;
  bool compiled = false;
};

// The name by which sources and headers are matched: in lower case, and without its folder.
std::string name_key(std::string_view path);

// Finds the sources of builds, and reads each file once.
class SourceIndex {
 public:
  SourceIndex(msbuild::Disk& disk, sources::Landmarks landmarks);

  // The build's files, and the headers that they include.
  const std::vector<ProjectSource>& of(const Build& build);

  // The .cu files that the build's files include or name in a string, by `name_key`.
  std::set<std::string> cu_files_named(const Build& build);

  // Frees what has been read.
  void clear();

  sources::SourceTree& tree() { return tree_; }

  // The sources and headers in the audited folders, by `name_key`.
  std::multimap<std::string, std::string> files_by_name;

  std::set<const SourceFile*> reached;  // The files that a compile which was searched may include.

 private:
  msbuild::Disk& disk_;
  sources::SourceTree tree_;
  std::map<std::shared_ptr<const msbuild::ProjectFiles>, std::vector<ProjectSource>> projects_;
};

}  // namespace shim::audit
