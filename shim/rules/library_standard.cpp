#include "rules/library_standard.hpp"

#include <fmt/core.h>

#include "command/quoting.hpp"
#include "rules/builtin.hpp"

namespace shim::rules {
namespace {

// nvcc passes its -std on to the host compiler, where an older one from -Xcompiler would override it. The remainder by
// 98 makes C++98 the oldest standard.
bool is_older_host_standard(std::string_view flag, std::int64_t wanted) {
  if (!flag.starts_with("-std=") && !flag.starts_with("/std:") && !flag.starts_with("-std:")) return false;
  return parse_integer(flag.substr(flag.size() - 2)).value_or(wanted) % 98 < wanted;
}

}  // namespace

std::optional<StandardDemand> standard_demanded_in(std::string_view error) {
  constexpr std::string_view demand = " requires at least C++";
  const auto at = error.find(demand);
  if (at == std::string_view::npos) return std::nullopt;

  const std::string_view library = error.substr(0, at).substr(error.substr(0, at).find_last_of(" \":") + 1);
  const auto wanted = parse_integer(trim(error.substr(at + demand.size())).substr(0, 2));
  if (!wanted || !is_among(library, {"Thrust", "CUB", "libcu++", "CCCL"})) return std::nullopt;
  return StandardDemand{std::string(library), *wanted};
}

Edits cure_standard(const Command& command, std::string_view error, const Context& context) {
  const std::optional<StandardDemand> demand = standard_demanded_in(error);
  if (!demand) return {};

  const std::string standard = fmt::format("c++{}", demand->standard);
  if (!is_among(standard, context.toolkit.standards)) return {};

  const std::string_view old = command.value("std");
  Edit edit{
      .reason = fmt::format("compiled as {} instead of {}, since the {} of CUDA {} requires it; set -std={} in the "
                            "project",
                            standard, old.empty() ? "the default" : old, demand->library,
                            to_string(context.toolkit.version), standard),
      .warning = Code::standard_changed};
  if (old.empty()) edit.added = {"-std=" + standard};
  for (std::size_t index = 0; index < command.arguments().size(); ++index) {
    const Argument& argument = command.arguments()[index];
    if (argument.is("std") && old < standard) edit.replaced[index] = argument.with_value(standard);
    if (!argument.is("compiler-options")) continue;
    Words flags = split_tool_options(argument.value, command.syntax());
    if (std::erase_if(flags, [&](const std::string& flag) { return is_older_host_standard(flag, demand->standard); }) >
        0) {
      edit.replaced[index] = with_tool_options(argument, flags, command.syntax());
    }
  }
  if (edit.added.empty() && edit.replaced.empty()) return {};
  return {edit};
}

}  // namespace shim::rules
