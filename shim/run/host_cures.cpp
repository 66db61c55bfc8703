#include "run/host_cures.hpp"

#include <fmt/format.h>

#include "cache/held_output.hpp"
#include "rules/library_standard.hpp"
#include "rules/repair.hpp"
#include "run/host_compile.hpp"
#include "run/host_includes.hpp"
#include "text/message.hpp"

namespace shim::run {
namespace {

constexpr std::size_t most_held_bytes = 2 << 20;

// One change to a failed compile, in words for the user.
struct HostCure {
  Code warning;
  std::string change;  // It follows "compiled FILE again with".
  std::string advice;
};

// A failed compile with the cures that it has been given.
struct CuredCompile {
  platform::Launch compiler;
  std::vector<HostCure> cures;
};

// GNU's extensions are on by default, and only a strict standard turns them off.
std::string_view dialect_of(const Words& arguments) {
  std::string_view dialect = "gnu++";
  for (const std::string& word : arguments) {
    if (word.starts_with("-std=") || word.starts_with("--std=") || word == "-ansi") {
      dialect = contains(word, "gnu") ? "gnu++" : "c++";
    }
  }
  return dialect;
}

void raise_standard(CuredCompile& compile) {
  const platform::Captured preprocessed = ask_compiler(compile.compiler, {"-E"});
  for (const std::string_view line : split(preprocessed.errors, "\n")) {
    const auto demand = contains(line, "error: ") ? rules::standard_demanded_in(line) : std::nullopt;
    if (!demand) continue;

    // Of several standards, the compiler takes the last.
    const std::string flag = fmt::format("-std={}{}", dialect_of(compile.compiler.arguments), demand->standard);
    compile.compiler.arguments.push_back(flag);
    compile.cures.push_back({Code::standard_changed, fmt::format("{}, which {} requires", flag, demand->library),
                             "set that standard in the project"});
    return;
  }
}

void add_headers(CuredCompile& compile) {
  const Words headers = headers_to_add(compile.compiler);
  if (headers.empty()) return;

  compile.compiler = with_headers(compile.compiler, headers);
  compile.cures.push_back({Code::include_added,
                           fmt::format("-include {}, which it needs and does not include", join(headers, " -include ")),
                           "add the #include to the source"});
}

CuredCompile cure(const platform::Launch& compiler) {
  try {
    const Settings settings = load_settings(platform::working_directory(), rules::rule_names());
    CuredCompile compile{compiler};
    if (settings.enables("library-standard")) raise_standard(compile);
    if (settings.enables("missing-include")) add_headers(compile);
    return compile;
  } catch (const Error&) {
    return {};  // The compiler's own failure stands.
  }
}

}  // namespace

platform::Exit compile_with_cures(const platform::Launch& compiler, const Session& session) {
  // A log must not keep errors that were cured. A terminal does, since only there the compiler uses colours.
  cache::HeldOutput held(platform::write_bytes, most_held_bytes);
  const auto hold = [&](platform::Stream stream, std::string_view bytes) { return held.take(stream, bytes); };
  const platform::Exit exit =
      platform::is_terminal(platform::Stream::error) ? platform::run(compiler) : platform::relay(compiler, hold);

  const bool has_errors = !exit.succeeded() && exit.signal == 0 && !exit.interrupted;
  const CuredCompile cured = has_errors ? cure(compiler) : CuredCompile();
  if (cured.cures.empty()) {
    held.release();
    return exit;
  }

  const std::string source = sort_arguments(compiler.arguments).sources.front();
  for (const HostCure& applied : cured.cures) {
    const std::string text = fmt::format("compiled {} again with {}", source, applied.change);
    platform::write_text(platform::Stream::error, warning_line(applied.warning, text + "; " + applied.advice));
    session.note(NoteKind::change, text);
  }
  return platform::run(cured.compiler);
}

}  // namespace shim::run
