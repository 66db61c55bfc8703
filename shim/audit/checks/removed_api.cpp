// The check removed-api finds the APIs and headers that the sources use and the release lacks, and string-symbol the
// one such use that still compiles. The check library-standard finds a C++ standard that is too old for the Thrust, CUB
// or libcu++ that the sources include.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "audit/checks/checks.hpp"
#include "audit/spellings.hpp"
#include "toolkit/releases.hpp"

namespace shim::audit {
namespace {

bool needs_recent_standard(std::string_view header) {
  return header.starts_with("thrust/") || header.starts_with("cub/") || header.starts_with("cuda/") ||
         header.starts_with("cooperative_groups");
}

std::vector<Remedy> remedies_for_use(const sources::ApiUse& use, buildfiles::TextFiles& files) {
  const RemovedApi& api = *use.api;

  // A name such as `saturate` may be the project's own in a way that was not seen.
  if (!api.is_rename() || use.may_be_own || sources::lacks_namespace(api, use.name) ||
      (api.kind == ApiKind::device_function && !use.doubt.empty()))
    return {};
  const buildfiles::TextFile& file = files.read(use.file->path);
  if (file.text.compare(std::min(use.offset, file.text.size()), use.name.size(), use.name) != 0) return {};
  return {replacement(file.position_of(use.offset), use.name.size(), std::string(api.replacement))};
}

// A new name goes in backticks, so that the HTML report shows it as code that a click copies.
std::string advice_for(const RemovedApi& api) {
  std::string advice = describe_replacement(api);
  if (api.is_rename() && api.kind != ApiKind::header)
    advice = replace_all(advice, api.replacement, fmt::format("`{}`", api.replacement));
  return advice + (api.is_restored() ? ". --compat restores it." : ". --compat does not restore it.");
}

Finding describe_string_symbol(const sources::ApiUse& use) {
  return {.check = CheckId::string_symbol,
          .severity = Severity::warning,
          .place = {use.file->path, use.line},
          .message = without_full_stop(describe_removal(*use.api, use.name)),
          .fix = describe_replacement(*use.api) + ". --compat does so where a CUDA file has declared it earlier.",
          .sources = {use.file->path}};
}

Finding describe_use(const sources::ApiUse& use, const SourceGroup& group, buildfiles::TextFiles& files) {
  const RemovedApi& api = *use.api;
  if (api.kind == ApiKind::symbol_call) return describe_string_symbol(use);

  const std::string& doubt = use.doubt.empty() ? group.doubt : use.doubt;
  Finding finding{.check = CheckId::removed_api,
                  .severity = std::max(group.severity, use.doubt.empty() ? Severity::error : Severity::warning),
                  .place = {use.file->path, use.line},
                  .message = without_full_stop(describe_removal(api, use.name)),
                  .fix = advice_for(api),
                  .remedies = remedies_for_use(use, files),
                  .cause = use.name,
                  .sources = {use.file->path}};
  finding.topic = describe(api.group);
  finding.doubt = doubt;
  finding.compat_restores = api.is_restored();
  return finding;
}

// The number of a standard such as `c++11` or `gnu++0x`; 0 for one that is not older than C++17.
int old_standard_in(std::string_view text) {
  for (const auto& [name, number] :
       {std::pair("++98", 3), {"++03", 3}, {"++0x", 11}, {"++11", 11}, {"++1y", 14}, {"++14", 14}}) {
    if (contains(text, name)) return number;
  }
  return 0;
}

// Follows each source through its headers, once for each way in which it is compiled.
class SourceCheck {
 public:
  SourceCheck(SourceIndex& sources, buildfiles::TextFiles& files, FindingCollector& findings)
      : sources_(sources), files_(files), findings_(findings) {}

  void check(const Build& build, const SourceGroup& group) {
    const sources::Compilation& compilation = group.compilation;
    const std::string flags = fmt::format("{}|{}|{}|{}|{}", compilation.is_cuda, fmt::join(compilation.gpus, " "),
                                          join(compilation.definitions, " "), join(compilation.include_folders, " "),
                                          join(compilation.forced_headers, " "));
    for (const std::string& path : group.paths) {
      const auto [entry, is_new] = results_.try_emplace(std::hash<std::string>()(path + flags));
      if (is_new) entry->second = read(path, compilation);

      for (const sources::ApiUse& use : entry->second.uses) findings_.add(describe_use(use, group, files_), build);
      if (!group.old_standard || entry->second.modern_header.empty()) continue;

      Finding finding = *group.old_standard;
      finding.severity = group.severity;
      finding.sources = {path};
      findings_.add(std::move(finding), build);
    }
  }

 private:
  // What is kept of one translation unit.
  struct UnitResult {
    std::vector<sources::ApiUse> uses;
    std::string modern_header;  // The first header that demands a recent standard.
  };

  // An include folder may be unknown, so a header that was not found can still be one of the project's.
  bool is_supplied_by_tree(const sources::ApiUse& use, const sources::TranslationUnit& unit) {
    const auto declares_it = [&](const sources::Landmark& landmark) {
      using Kind = sources::Landmark::Kind;
      return (landmark.kind == Kind::own_name || landmark.kind == Kind::define) && landmark.name == use.name;
    };
    for (const std::string& header : unit.outside_headers) {
      const auto [first, end] = sources_.files_by_name.equal_range(name_key(header));
      const auto supplies_it = [&](const auto& entry) {
        return header == use.name ||
               std::ranges::any_of(sources_.tree().read(entry.second).outline.landmarks, declares_it);
      };
      if (std::any_of(first, end, supplies_it)) return true;
    }
    return false;
  }

  UnitResult read(const std::string& path, const sources::Compilation& compilation) {
    sources::TranslationUnit unit = read_translation_unit(sources_.tree(), path, compilation);
    sources_.reached.insert(unit.files.begin(), unit.files.end());
    for (sources::ApiUse& use : unit.uses) {
      use.may_be_own = use.api->is_rename() && is_supplied_by_tree(use, unit);
      if (use.may_be_own) use.doubt = "unless the project's own header supplies it";
    }

    const auto header = std::ranges::find_if(unit.outside_headers, needs_recent_standard);
    return {std::move(unit.uses), header == unit.outside_headers.end() ? "" : *header};
  }

  SourceIndex& sources_;
  buildfiles::TextFiles& files_;
  FindingCollector& findings_;
  std::unordered_map<std::size_t, UnitResult> results_;
};

}  // namespace

std::optional<Finding> finding_for_old_standard(const AuditedCommand& compile) {
  const Version cuda = compile.toolkit.version;
  const int wanted = oldest_standard_for_thrust(cuda);
  std::optional<Finding> finding;

  // Of several -std, nvcc takes the last.
  const bool ends_recent = compile.command.has("std") && old_standard_in(compile.command.value("std")) == 0;
  for (const Argument& argument : compile.command.arguments()) {
    if (argument.is("std") && ends_recent) continue;
    const int standard = argument.is("std") || argument.is("compiler-options") ? old_standard_in(argument.value) : 0;
    if (standard == 0 || standard >= wanted) continue;

    const std::string digits = argument.value.substr(argument.value.find("++") + 2, 2);
    const std::vector<Position> positions = spellings_of(compile, argument, digits);
    if (!finding) {
      finding = {
          .check = CheckId::library_standard,
          .place = positions.empty() ? compile.origin_of({"++" + digits}).place : compile.files->place_of(positions[0]),
          .message = fmt::format(
              "the sources include Thrust, CUB or libcu++, which need C++{} in CUDA {}, but the standard is C++{}",
              wanted, to_string(cuda), digits),
          .fix = fmt::format("Compile with `-std=c++{}`.", wanted)};
    }
    for (const Position position : positions)
      finding->remedies.push_back(replacement(position, 2, std::to_string(wanted)));
  }
  return finding;
}

void check_sources(std::span<const Build* const> builds, SourceIndex& sources, buildfiles::TextFiles& files,
                   FindingCollector& findings) {
  SourceCheck check(sources, files, findings);
  for (const Build* build : builds) {
    for (const SourceGroup& group : build->source_groups) check.check(*build, group);
  }
}

}  // namespace shim::audit
