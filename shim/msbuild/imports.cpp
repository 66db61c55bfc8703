// Imports. Visual Studio's files and NVIDIA's are known by name and never opened, so every machine gets one result.
#include <fmt/format.h>

#include <algorithm>

#include "command/paths.hpp"
#include "msbuild/evaluation.hpp"
#include "platform/files.hpp"

namespace shim::msbuild {
namespace {

bool belongs_to_visual_studio(std::string_view path) {
  if (contains(lower(path), "cuda")) return false;
  return starts_with_ignoring_case(file_name(path, Syntax::windows), "Microsoft.") ||
         starts_with_ignoring_case(path, "$(VCTargetsPath") || starts_with_ignoring_case(path, "$(MSBuild");
}

}  // namespace

void Evaluation::read_import(const Element& import, int depth) {
  const Element checked = with_condition(import);
  for (const std::string& path : expand_list(checked, attribute_of(import.node, "Project"))) {
    const std::string_view name = file_name(path, Syntax::windows);
    if (checked.truth != Truth::no) record_external(checked, path);
    if (import_customization(checked, path)) continue;
    if (checked.truth != Truth::no) {
      if (!import_microsofts(checked, name, depth)) import_path(checked, path, depth);
    } else if (matches_glob("packages/**", path) && !scope_.disk.find(folder_of(import.document->path()), path)) {
      result.unread_imports.push_back(import.place());  // NuGet will restore it before the build.
    }
  }
}

void Evaluation::record_external(const Element& import, const std::string& path) {
  if (has_wildcard(path) || scope_.disk.find(parent_of(import.document->path(), platform::syntax), path)) return;

  ExternalImport external{.path = path, .place = import.place(), .is_conditional = import.truth != Truth::yes};
  external.is_missing = is_known(path);

  const std::string_view written = trim(attribute_of(import.node, "Project"));
  const std::string_view name = written.starts_with("$(") ? between(written, "$(", ")") : "";
  if (is_property_name(name)) {
    const std::string value = expand_without_origin(import, fmt::format("$({})", name)).plain();
    external.leading_property = name;
    external.rest = path.substr(std::min(value.size(), path.size()));
  }
  result.external_imports.push_back(std::move(external));
}

bool Evaluation::import_customization(const Element& import, std::string_view path) {
  const std::string_view name = file_name(path, Syntax::windows);
  const std::string extension = lower(extension_of(name));
  if (!starts_with_ignoring_case(name, "CUDA ") || !is_among(extension, {".props", ".targets"})) return false;
  const std::string_view release = trim(stem_of(name, Syntax::windows).substr(4));
  const auto version = parse_version(release);
  if (!version && is_known(release) && !release.empty()) return false;

  using State = Customization::State;
  const State state = import.truth == Truth::yes  ? State::imported
                      : import.truth == Truth::no ? State::switched_off
                                                  : State::perhaps;
  result.customizations.push_back(
      {extension == ".targets", version.value_or(Version{}), state, import.place(),
       std::string(between(attribute_of(import.node, "Project"), "CUDA $(", ")" + extension)),
       result.property("CudaToolkitCustomDir").plain(), std::string(path.substr(0, path.size() - name.size()))});
  if (extension == ".props" && state != State::switched_off) definitions_.push_back({import, Defaults::nvidia});
  return true;
}

void Evaluation::import_path(const Element& import, const std::string& path, int depth) {
  const std::string folder = folder_of(import.document->path());
  if (has_wildcard(path) && is_reachable(folder, path)) {
    for (const std::string& file : scope_.disk.matches(folder, path)) import_file(import, file, depth);
  } else if (const auto file = scope_.disk.find(folder, path); file && platform::is_file(*file)) {
    import_file(import, *file, depth);
  } else if (!belongs_to_visual_studio(path)) {
    result.unread_imports.push_back(import.place());
    scope_.has_gap = true;
  }
}

void Evaluation::import_file(const Element& import, const std::string& path, int depth) {
  if (!imported_.insert(path).second) {
    // MSBuild passes over a second import of a file.
    const auto first = std::ranges::find_if(importing_, [&](auto& open) { return equal_ignoring_case(open, path); });
    if (first == importing_.end()) return;
    std::string chain;
    for (auto open = first; open != importing_.end(); ++open) {
      chain += fmt::format("{} -> ", file_name(*open, platform::syntax));
    }
    problems.emplace_back(import.place(),
                          fmt::format("this import closes a cycle: {}{}", chain, file_name(path, platform::syntax)));
    return;
  }
  const auto document = scope_.disk.shared_document(path);
  importing_.push_back(path);
  read_children({document.get(), document->root_named("Project"), import.truth}, depth + 1);
  importing_.pop_back();
}

}  // namespace shim::msbuild
