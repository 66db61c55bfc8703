#include "sources/source_tree.hpp"

#include "command/paths.hpp"
#include "platform/files.hpp"
#include "text/encoding.hpp"

namespace shim::sources {
namespace {

std::optional<std::string> find_on_disk(const std::string& folder, const std::string& name) {
  std::string path = resolve(folder, name, platform::syntax);
  return platform::is_file(path) ? std::optional(std::move(path)) : std::nullopt;
}

}  // namespace

SourceTree::SourceTree() : finder_(find_on_disk) {}

const SourceFile& SourceTree::read(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  SourceFile& file = entry->second;
  if (!is_new) return file;

  file.path = path;
  const std::filesystem::path native = path;
  const auto bytes =
      platform::is_file(native) ? platform::read_file_if_possible(native, max_source_bytes) : std::nullopt;
  file.is_read = bytes.has_value();
  if (bytes) file.outline = outline_of(decode(*bytes), landmarks_);
  return file;
}

void SourceTree::clear() {
  headers_.clear();
  files_.clear();
}

const SourceFile* SourceTree::find_in(const std::string& folder, const std::string& name) {
  const auto [entry, is_new] = headers_[folder].try_emplace(name, nullptr);
  if (!is_new) return entry->second;

  const auto path = finder_(folder, name);
  if (path && platform::is_file(*path)) entry->second = &read(*path);
  return entry->second;
}

const SourceFile* SourceTree::find_header(const SourceFile& from, const std::string& name, const Words& folders) {
  if (const SourceFile* beside = find_in(std::string(parent_of(from.path, platform::syntax)), name)) return beside;

  for (const std::string& folder : folders) {
    const auto [foreign, is_new] = is_foreign_folder_.try_emplace(folder);
    if (is_new) {
      const bool is_of_toolkit = finder_(folder, "cuda_runtime_api.h") || finder_(folder, "../cuda_runtime_api.h");
      foreign->second = is_of_toolkit || folder.starts_with("/usr/include");
    }
    const SourceFile* header = foreign->second ? nullptr : find_in(folder, name);
    if (header != nullptr) return header;
  }
  return nullptr;
}

}  // namespace shim::sources
