#include "proxy/execute.hpp"

#include <fmt/core.h>

#include <chrono>
#include <span>

#include "command/paths.hpp"
#include "compat/restore.hpp"
#include "diagnose/advice.hpp"
#include "proxy/excerpt.hpp"
#include "proxy/repeated_warnings.hpp"
#include "proxy/retry_buffer.hpp"
#include "steps/run.hpp"
#include "text/time.hpp"

namespace shim::proxy {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t most_retries = 4;

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// CMake keeps a target's objects in TARGET.dir, while Visual Studio and make run in the project's folder.
std::string project_of(const Command& command) {
  if (std::string named = platform::variable("NVCC_SHIM_PROJECT"); !named.empty()) return named;
  for (const std::string_view name : split(command.value("output-file"), "/\\")) {
    if (name.ends_with(".dir")) return std::string(stem_of(name, command.syntax()));
  }
  return std::string(file_name(command.call().directory, command.syntax()));
}

Record start_record(Plan& plan) {
  return {.started_ms = now_ms(),
          .project = project_of(plan.repaired.command),
          .build = platform::variable("NVCC_SHIM_BUILD"),
          .probe = plan.probe != Probe::none,
          .cuda = plan.toolkit.version,
          .toolkit_version = plan.toolkit.full_version,
          .host_compiler = plan.host_compiler,
          .host_stamp = platform::file_stamp(plan.host_compiler),
          .received = std::move(plan.received)};
}

// One plan on its way through as many attempts as it needs.
class Execution {
 public:
  Execution(Plan plan, const Settings& settings, const ProcessIo& io)
      : plan_(std::move(plan)), settings_(settings), io_(io), record_(start_record(plan_)) {}

  Compiled run() && {
    const auto start = Clock::now();
    announce_plan();
    const platform::Exit exit = run_until_done();
    record_.duration_ms = ms_since(start);
    record_.exit_code = exit.code;
    record_.signal = exit.signal;

    if (plan_.is_understood && !exit.interrupted) advise();
    return {std::move(record_), exit};
  }

 private:
  const Command& command() const { return plan_.repaired.command; }
  std::span<const Change> changes_from(std::size_t first) const {
    return std::span(plan_.repaired.changes).subspan(first);
  }

  // A build tool reads a probe's output, and may take any line of ours for a refusal.
  void say(std::string_view lines) const {
    if (plan_.probe == Probe::none && !lines.empty()) io_.say(lines);
  }

  void announce_plan() const {
    for (const std::string& file : settings_.ignored_files) {
      say(warning_line(Code::foreign_settings, fmt::format("{} belongs to another user and is ignored", file)));
    }
    for (const std::string& note : plan_.notes) say(note_line(note));
    announce(changes_from(0));
  }

  // A repeated warning is left out only if the call is recorded, so that `show` can still print it.
  bool is_repeated(const Change& change) const {
    const bool may_leave_out = io_.warns_once && settings_.record && !settings_.verbose && plan_.probe == Probe::none;
    return may_leave_out && was_warning_printed(change.message, record_, command());
  }

  void announce(std::span<const Change> changes) const {
    for (const Change& change : changes) {
      if (change.warning != Code::none) {
        if (!is_repeated(change)) say(warning_line(change.warning, change.message));
      } else if (settings_.verbose) {
        say(note_line(fmt::format("[{}] {}", change.rule, change.message)));
      }
    }
  }

  void announce_cures(std::span<const Change> cures, bool succeeded) const {
    if (succeeded || cures.empty()) return announce(cures);
    Words tried;
    for (const Change& change : cures) tried.push_back(change.message);
    say(note_line("this is the output of a retry, which failed too. Tried: " + join(tried, "; ")));
  }

  platform::Exit run_until_done() {
    const std::size_t first_cure = plan_.repaired.changes.size();
    RetryBuffer buffer(io_.write, plan_.is_understood && rules::can_run_again(command()));
    steps::RunResult result;
    for (;;) {
      const auto start = Clock::now();
      result = attempt(buffer);

      const bool may_retry = !result.exit.succeeded() && !result.exit.interrupted && buffer.may_retry() &&
                             record_.earlier_attempts.size() < most_retries;
      if (!may_retry || !cure(buffer.held_text())) break;
      record_.earlier_attempts.push_back(
          {record_.forwarded.arguments, result.exit.code, ms_since(start), record_.output});
      buffer.discard();
    }
    buffer.release();

    for (const std::string& note : result.notes) say(note_line(note));
    announce_cures(changes_from(first_cure), result.exit.succeeded());

    record_.changes = plan_.repaired.changes;
    append(record_.changes, result.changes);
    record_.cache = result.cache;
    record_.steps = result.steps;
    return result.exit;
  }

  void create_files() const {
    for (const std::string& folder : plan_.repaired.folders) {
      std::error_code reported_by_nvcc;
      std::filesystem::create_directories(folder, reported_by_nvcc);
    }
    try {
      if (settings_.compat) compat::create_files(plan_.repaired, plan_.toolkit, plan_.host_compiler);
    } catch (const std::exception& error) {
      say(note_line(fmt::format("no removed API is restored: {}", error.what())));
    }
  }

  steps::RunResult attempt(RetryBuffer& buffer) {
    create_files();

    const bool prints_product = rules::prints_product(command());
    Excerpt excerpt;
    const auto sink = [&](platform::Stream stream, std::string_view bytes) {
      if (!prints_product || stream == platform::Stream::error) excerpt.add(bytes);
      return buffer.write(stream, bytes);
    };

    // nvcc must meet a full disk or a closed pipe itself, or a truncated product would pass for a success.
    const bool direct_output = prints_product && !buffer.may_retry();
    const auto start = [&](platform::Launch launch, const platform::OutputSink& to) {
      launch.direct_output = direct_output;
      return io_.start(std::move(launch), to);
    };

    const Settings defaults;
    const rules::Context context{plan_.toolkit, plan_.is_understood ? settings_ : defaults, true};
    steps::RunResult result = steps::run(command(), context, start, sink);

    record_.forwarded = result.forwarded.value_or(command().call());
    record_.output = excerpt.text();
    record_.output_bytes = excerpt.total_bytes();
    return result;
  }

  bool cure(std::string_view output) {
    try {
      return plan_.cure(output, settings_);
    } catch (const std::exception& error) {
      say(note_line(fmt::format("no retry is made: {}", error.what())));
      return false;
    }
  }

  void advise() const {
    if (plan_.probe != Probe::none) return;
    try {
      if (!diagnose::may_need_advice(record_, command())) return;
      const std::string advice = diagnose::advice_after(record_, command());
      const bool is_mid_line = !advice.empty() && !record_.output.empty() && !record_.output.ends_with('\n');
      say(is_mid_line ? '\n' + advice : advice);
    } catch (const std::exception& error) {
      say(note_line(fmt::format("the output could not be examined: {}", error.what())));
    }
  }

  Plan plan_;
  const Settings& settings_;
  const ProcessIo& io_;
  Record record_;
};

}  // namespace

Compiled execute(Plan plan, const Settings& settings, const ProcessIo& io) {
  return Execution(std::move(plan), settings, io).run();
}

}  // namespace shim::proxy
