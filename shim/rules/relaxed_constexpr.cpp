// --expt-relaxed-constexpr lets device code call constexpr host functions, such as std::min.
#include "rules/builtin.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::rules {
namespace {

bool lacks_relaxed_constexpr(const Command& command) {
  return command.compiles_cuda() && !command.has("expt-relaxed-constexpr");
}

std::string relaxed_constexpr_flag(const Toolkit& toolkit) {
  return toolkit.version < first_with_expt_constexpr ? "--relaxed-constexpr" : "--expt-relaxed-constexpr";
}

}  // namespace

Edits relax_constexpr(const Command& command, const Context& context) {
  if (context.settings.relaxed_constexpr != RelaxedConstexpr::always || command.phase() == Phase::clean) return {};
  if (!lacks_relaxed_constexpr(command)) return {};
  const std::string flag = relaxed_constexpr_flag(context.toolkit);
  return {{.reason = "added " + flag + ", so that device code may call constexpr host functions", .added = {flag}}};
}

Edits cure_relaxed_constexpr(const Command& command, std::string_view error, const Context& context) {
  if (context.settings.relaxed_constexpr != RelaxedConstexpr::on_error || !contains(error, "relaxed-constexpr"))
    return {};
  if (!lacks_relaxed_constexpr(command)) return {};
  const std::string flag = relaxed_constexpr_flag(context.toolkit);
  return {{.reason = "added " + flag + ", which nvcc asked for; with it, nvcc silently drops calls from a constexpr " +
                     "function to an ordinary host function",
           .warning = Code::relaxed_constexpr_added,
           .added = {flag}}};
}

}  // namespace shim::rules
