#include "diagnose/advice.hpp"

#include <fmt/core.h>

#include "diagnose/bare_failures.hpp"
#include "diagnose/diagnosis.hpp"
#include "diagnose/proxy_lines.hpp"

namespace shim::diagnose {
namespace {

std::string warning_of(const Diagnosis& diagnosis) {
  return warning_line(code_of(diagnosis.kind), as_one_line(diagnosis));
}

std::string missing_output_warning(const Command& command) {
  if (!is_output_missing(command)) return {};
  return warning_of({Kind::missing_output,
                     fmt::format("nvcc reported success, but did not write {}.", command.output()),
                     "Look for a virus scanner or another step that removes it, and for a second -o among the host "
                     "compiler's flags."});
}

std::string advice_after_success(const Record& record, const Command& forwarded) {
  std::string lines = missing_output_warning(forwarded);
  if (!may_hold_known_warning(record.output)) return lines;

  const Diagnoses warnings = diagnoses_of(record);
  return warnings.empty() ? lines : lines + warning_of(warnings.front());
}

// The signals are SIGHUP, SIGINT, SIGQUIT, SIGPIPE and SIGTERM.
bool was_stopped(const Record& record) {
  return is_among(record.signal, std::initializer_list<int>{1, 2, 3, 13, 15}) || record.exit_code == control_c_exit;
}

// Output that we do not understand is most likely a tool's own account of an ordinary error, which needs no addition.
bool is_worth_printing(const Diagnosis& diagnosis, const Record& record) {
  if (diagnosis.kind == Kind::source_error) return false;
  return diagnosis.rank <= Rank::symptom || (diagnosis.rank == Rank::bare_failure && record.output.empty());
}

}  // namespace

std::string advice_after(const Record& record, const Command& forwarded) {
  if (!record.failed()) return advice_after_success(record, forwarded);
  if (was_stopped(record)) return {};

  constexpr int most_causes = 2;
  std::string lines;
  int causes = 0;
  bool has_culprit = false;
  for (const Diagnosis& diagnosis : diagnoses_of(record)) {
    if (!is_worth_printing(diagnosis, record) || causes++ == most_causes) break;
    lines += error_line(code_of(diagnosis.kind), as_one_line(diagnosis));
    has_culprit = has_culprit || !diagnosis.culprit.empty();
  }

  if (has_culprit) lines += note_line("`nvcc-shim explain` looks for the file and line that set it.");
  return lines;
}

}  // namespace shim::diagnose
