// The sources and headers of a project, each read once and kept as an outline.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>

#include "sources/outline.hpp"

namespace shim::sources {

inline constexpr std::uint64_t max_source_bytes = std::uint64_t{8} << 20;

struct SourceFile {
  std::string path;
  Outline outline;
  bool is_read = false;  // It is false for a file that is missing, unreadable or larger than `max_source_bytes`.
};

// Reads files on demand, and finds the headers that they include.
class SourceTree {
 public:
  // Gives the full path of the file that `name` leads to from `folder`, if there is one.
  using Finder = std::function<std::optional<std::string>(const std::string& folder, const std::string& name)>;

  SourceTree();
  explicit SourceTree(Finder finder, Landmarks landmarks = Landmarks::kept)
      : finder_(std::move(finder)), landmarks_(landmarks) {}

  // The path is a full one.
  const SourceFile& read(const std::string& path);

  // The header beside the including file, or else in one of the folders. The result is null for the toolkit's and the
  // system's headers, which are never read.
  const SourceFile* find_header(const SourceFile& from, const std::string& name, const Words& folders);

  // Frees all that has been read.
  void clear();

 private:
  const SourceFile* find_in(const std::string& folder, const std::string& name);

  Finder finder_;
  Landmarks landmarks_ = Landmarks::kept;
  std::unordered_map<std::string, SourceFile> files_;
  std::unordered_map<std::string, bool> is_foreign_folder_;
  std::unordered_map<std::string, std::unordered_map<std::string, const SourceFile*>> headers_;  // By folder and name.
};

}  // namespace shim::sources
