#include "compat/restore.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compat/host_filter.hpp"
#include "compat/needs.hpp"
#include "compat/overlay.hpp"
#include "compat/vendored.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::compat {
namespace {

constexpr std::string_view overlay_rule = "compat";
constexpr std::string_view filter_rule = "compat-rewriting";
constexpr std::string_view vendored_rule = "vendored-cub";
constexpr std::string_view deprecations_rule = "new-deprecations";
constexpr std::string_view lockstep_rule = "warp-lockstep";
constexpr std::string_view string_symbol_rule = "string-symbol";

std::string rule_of(ApiGroup group) { return fmt::format("{}:{}", overlay_rule, name_of(group)); }

bool was_applied(const std::vector<Change>& changes, std::string_view rule) {
  return std::ranges::find(changes, rule, &Change::rule) != changes.end();
}

bool applies_to(const Command& command, const rules::Context& context) {
  return context.settings.compat && context.on_this_machine && !command.sources().empty();
}

// The place of the first -I, or an earlier one where that spares writing out an options file.
std::size_t place_before_includes(const Command& command) {
  const std::vector<Argument>& arguments = command.arguments();
  const auto place = std::ranges::find_if(arguments, [](const Argument& argument) {
    return argument.is("include-path") || argument.source == Argument::Source::line;
  });
  return place == arguments.end() ? 0 : static_cast<std::size_t>(place - arguments.begin());
}

Edits add_overlay(const Command& command, const Overlay& overlay) {
  const std::string first = overlay.first().string();
  if (is_among(first, command.values("include-path"))) return {};

  const std::size_t place = place_before_includes(command);
  Words words{"-I" + first};
  append(words, command.arguments()[place].words);
  return {{.reason = "put the headers that restore removed APIs on the include path",
           .replaced = {{place, words}},
           .added = {"-isystem", overlay.last().string()}}};
}

// CUDA 13 hides kernels from other libraries, and a template's kernels from other files. Old projects link to both.
Edits restore_kernel_linkage(const Command& command, const Toolkit& toolkit) {
  if (toolkit.version < first_hiding_kernels || !command.compiles_cuda()) return {};

  Edit edit{.reason = "kept kernels visible to other files and libraries, as they were before CUDA 13"};
  for (const std::string_view option : {"static-global-template-stub", "device-entity-has-hidden-visibility"}) {
    if (!command.has(option)) edit.added.push_back(fmt::format("--{}=false", option));
  }
  return edit.added.empty() ? Edits{} : Edits{edit};
}

Edits turn_on(ApiGroup group, const Command& command) {
  const std::string macro = fmt::format("NVCC_SHIM_USES_{}", upper(replace_all(name_of(group), "-", "_")));
  if (is_among(macro, command.values("define-macro"))) return {};
  return {{.reason = fmt::format("restored {}", describe(group)), .added = {"-D" + macro}}};
}

Edits warn_of_lockstep(const std::string& place) {
  return {{.reason = fmt::format("{}. From Volta on, a warp's threads need not run in lockstep, so check the results; "
                                 "the _sync functions and __syncwarp() make such code safe",
                                 place),
           .warning = Code::warp_lockstep}};
}

Edits warn_of_string_symbol(const std::string& place) {
  return {{.reason =
               fmt::format("{}. That is cured only where a CUDA file has declared the global variable earlier, and any "
                           "other such call fails when it runs; pass the variable without quotes",
                           place),
           .warning = Code::string_symbol}};
}

// An old project's -Werror was not meant for what CUDA and the C++ library have deprecated since. A command that
// names deprecations in a -Werror flag does mean them, so it is left alone.
Edits allow_deprecations(const Command& command, std::string_view output) {
  const bool were_errors =
      contains(output, "[-Werror=deprecated-declarations]") || contains(output, "[-Werror,-Wdeprecated-declarations]");
  const auto names_them = [](const Argument& argument) { return contains(argument.value, "error=deprecated"); };
  if (!were_errors || command.probe() != Probe::none || std::ranges::any_of(command.arguments(), names_them)) return {};

  return {{.reason = "kept the uses of deprecated declarations as warnings, in spite of -Werror",
           .added = {"-Xcompiler=-Wno-error=deprecated-declarations"}}};
}

void restore_needed_apis(const CompatNeeds& needs, rules::Repaired& repaired, const rules::Context& context,
                         const std::string& host_compiler) {
  for (const ApiGroup group : needs.groups) repaired.apply(rule_of(group), turn_on(group, repaired.command));

  if (needs.rewriting && !host_compiler.empty() && !was_applied(repaired.changes, filter_rule)) {
    repaired.apply(filter_rule, use_host_filter(repaired.command, host_compiler));
  }

  const bool warns = !needs.lockstep.empty() && !was_applied(repaired.changes, lockstep_rule);
  if (warns && context.settings.enables(lockstep_rule)) repaired.apply(lockstep_rule, warn_of_lockstep(needs.lockstep));
  if (!needs.string_symbol.empty() && context.settings.enables(string_symbol_rule)) {
    repaired.apply(string_symbol_rule, warn_of_string_symbol(needs.string_symbol));
  }
}

}  // namespace

void restore_apis(rules::Repaired& repaired, const rules::Context& context, const std::string& host_compiler) {
  if (!applies_to(repaired.command, context)) return;

  const Overlay overlay = locate_overlay(context.toolkit);
  const CompatNeeds needs = needs_of_sources(repaired.command, context.toolkit);
  repaired.apply(overlay_rule, add_overlay(repaired.command, overlay));
  repaired.apply(overlay_rule, restore_kernel_linkage(repaired.command, context.toolkit));
  restore_needed_apis(needs, repaired, context, host_compiler);
}

bool cure(rules::Repaired& repaired, std::string_view output, const rules::Context& context,
          const std::string& host_compiler) {
  if (!applies_to(repaired.command, context) || !was_applied(repaired.changes, overlay_rule)) return false;

  CompatNeeds needs = needs_of_errors(output, context.toolkit);
  if (needs.groups.contains(ApiGroup::unmasked_warp)) {
    needs.lockstep = fmt::format("{}: a shuffle or vote has no mask", repaired.command.sources().front());
  }

  const Call before = repaired.command.call();
  restore_needed_apis(needs, repaired, context, host_compiler);
  if (context.settings.enables(vendored_rule)) {
    repaired.apply(vendored_rule, prefer_toolkit_cccl(repaired.command, output, headers_of(context.toolkit)));
  }
  if (context.settings.enables(deprecations_rule)) {
    repaired.apply(deprecations_rule, allow_deprecations(repaired.command, output));
  }
  return repaired.command.call() != before;
}

void create_files(const rules::Repaired& repaired, const Toolkit& toolkit, const std::string& host_compiler) {
  if (was_applied(repaired.changes, overlay_rule)) create_overlay(locate_overlay(toolkit));
  if (was_applied(repaired.changes, filter_rule)) create_host_filter(host_compiler);
}

std::vector<ApiGroup> used_groups(const std::vector<Change>& changes) {
  std::vector<ApiGroup> groups;
  if (!was_applied(changes, overlay_rule)) return groups;

  for (const ApiGroup group : all_api_groups()) {
    if (was_applied(changes, rule_of(group))) groups.push_back(group);
  }
  return groups;
}

}  // namespace shim::compat
