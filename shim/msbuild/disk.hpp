// The files that projects name, found as Windows would find them: whatever their letter case and slashes.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "text/strings.hpp"

namespace shim::msbuild {

class Document;

// `path` seen from `folder`, with this machine's slashes. It need not exist.
std::string full_path(std::string_view folder, std::string_view path);
std::string folder_of(std::string_view path);

// False for an unresolved path, a drive that this machine cannot have, and a server that `folder` is not on.
bool is_reachable(std::string_view folder, std::string_view path);

// Whether the path that an item names fits a pattern with `*`, `?` or `**`. Both are full paths.
bool fits_wildcard(std::string_view pattern, std::string_view path);
inline bool has_wildcard(std::string_view path) { return path.find_first_of("*?") != std::string_view::npos; }

// A view of the disk that remembers what it has seen, and therefore serves one run of a command.
class Disk {
 public:
  // The file or folder as the disk spells it.
  std::optional<std::string> find(std::string_view folder, std::string_view path);

  // The nearest file of that name in `folder` or above it.
  std::optional<std::string> find_above(std::string folder, std::string_view name);

  // The files that fit a pattern, sorted.
  Words matches(std::string_view folder, std::string_view pattern);

  // The names in a folder, by their lower case.
  const std::map<std::string, std::string>& names_in(const std::string& folder);

  // An XML file that many projects may share. Throws FileError.
  std::shared_ptr<const Document> shared_document(const std::string& path);

 private:
  std::unordered_map<std::string, std::map<std::string, std::string>> listings_;
  std::map<std::string, Words> matches_;
  std::map<std::string, std::shared_ptr<const Document>> documents_;
};

}  // namespace shim::msbuild
