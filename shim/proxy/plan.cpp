#include "proxy/plan.hpp"

#include <fmt/core.h>

#include "compat/restore.hpp"
#include "host/prepare.hpp"
#include "toolkit/locate.hpp"

namespace shim::proxy {
namespace {

// The proxy must never be the cause of a failure, so a fault in one step costs a note and the rest goes on. Returns
// whether the step succeeded.
template <class Step>
bool try_step(Words& notes, std::string_view consequence, const Step& step) {
  try {
    step();
    return true;
  } catch (const rules::Refusal&) {
    throw;
  } catch (const SettingsError&) {
    throw;
  } catch (const ProxyLoop&) {
    throw;
  } catch (const std::exception& error) {
    notes.push_back(fmt::format("{}: {}", consequence, error.what()));
    return false;
  }
}

// nvcc refuses a call without input, whatever is repaired. Scripts make one to see which message it gives.
bool is_sure_to_lack_input(const Command& command, const Toolkit& toolkit) {
  if (!command.inputs().empty() || command.has("options-file") || command.forwards_unknown()) return false;

  // A wrapper may take the source through a flag of its own.
  return !toolkit.is_wrapper || std::ranges::count(command.arguments(), Argument::Kind::unknown, &Argument::kind) == 0;
}

}  // namespace

Command Plan::forwarded() const { return steps::with_additions(repaired.command, additions); }

std::vector<Change> Plan::changes() const {
  std::vector<Change> all = repaired.changes;
  append(all, steps::describe(additions));
  return all;
}

bool Plan::cure(std::string_view output, const Settings& settings) {
  const rules::Context context{toolkit, settings, true};
  rules::Repaired cured = repaired;
  const bool restores_more = compat::cure(cured, output, context, host_compiler);
  const bool is_changed = rules::cure(cured, output, context) || restores_more;
  if (!is_changed || is_sure_to_lack_input(cured.command, toolkit)) return false;

  repaired = std::move(cured);
  return true;
}

Plan plan_call(Call call, const Settings& settings, const std::optional<Toolkit>& assumed) {
  Words notes;
  try_step(notes, "an options file is forwarded unread", [&] { load_options_files(call); });

  Plan plan{.received = call, .repaired = {Command(std::move(call))}, .notes = std::move(notes)};
  plan.probe = plan.repaired.command.probe();
  if (assumed) plan.toolkit = *assumed;
  if (plan.probe == Probe::query) return plan;

  const rules::Context context{plan.toolkit, settings, plan.received.syntax == platform::syntax};
  plan.is_understood = try_step(plan.notes, "the command is forwarded without repairs", [&] {
    if (!assumed) plan.toolkit = inspect_toolkit(plan.received.program);
    rules::Repaired repaired = rules::repair(plan.repaired.command, context);
    if (assumed || !is_sure_to_lack_input(repaired.command, plan.toolkit)) plan.repaired = std::move(repaired);
  });
  if (!plan.is_understood) return plan;

  try_step(plan.notes, "the host compiler's environment is left as it is", [&] {
    host::prepare(plan.repaired, context);
    if (context.on_this_machine) plan.host_compiler = host::compiler_of(plan.repaired.command);
  });
  if (settings.compat) {
    try_step(plan.notes, "no removed API is restored",
             [&] { compat::restore_apis(plan.repaired, context, plan.host_compiler); });
  }
  plan.additions = steps::plan_additions(plan.repaired.command, context);
  return plan;
}

}  // namespace shim::proxy
