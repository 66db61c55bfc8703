#include "run/intercepted.hpp"

#include <fmt/format.h>

#include "command/command.hpp"
#include "command/paths.hpp"
#include "host/ccbin.hpp"
#include "platform/links.hpp"
#include "platform/process.hpp"
#include "proxy/proxy.hpp"
#include "run/absent.hpp"
#include "run/cmake.hpp"
#include "run/host_compile.hpp"
#include "run/host_cures.hpp"
#include "run/make.hpp"
#include "run/path_mapping.hpp"
#include "run/preloading.hpp"
#include "run/variables.hpp"
#include "setup/folder.hpp"
#include "text/message.hpp"
#include "toolkit/layout.hpp"
#include "toolkit/locate.hpp"

namespace shim::run {
namespace {

namespace fs = std::filesystem;

// The start of a program, as the preloaded library hands it over.
struct Start {
  std::string program;
  std::string name;  // Its argv[0].
  Words arguments;
  Variables variables;  // The changes that we make.
};

[[noreturn]] void carry_out(const Start& start) {
  for (const auto& [name, value] : start.variables) platform::set_variable(name, value);
  Words words{start.name};
  append(words, start.arguments);
  platform::replace_process(start.program, words);
}

void restore_cleared_variables(const SessionPlan& plan) {
  for (const auto& [name, value] : plan.variables) {
    if (platform::variable(name.c_str()).empty()) platform::set_variable(name, value);
  }
}

// nvcc must not find our stand-ins: the proxy chooses a compiler that the toolkit accepts, and records the choice.
void hide_stand_in_compilers(const Session& session) {
  const std::string path = platform::variable("PATH");
  const std::string entry = ":" + stand_in_compilers_folder(session);
  if (contains(path, entry)) platform::set_variable("PATH", replace_all(path, entry, ""));
}

void replace_absent_host_compiler(const Start& nvcc, const Session& session) {
  const Command command(Call{.program = nvcc.program,
                             .arguments = nvcc.arguments,
                             .directory = platform::working_directory(),
                             .environment = platform::environment(is_compile_variable)});
  const std::string_view named = host::ccbin_of(command);
  if (named.empty() || !host::compiler_of(command).empty()) return;

  platform::set_variable("NVCC_SHIM_CHOOSE_HOST_COMPILER", "true");
  session.note(NoteKind::change, fmt::format("-ccbin {} is not installed; it was mapped to the newest compiler that "
                                             "the toolkit accepts",
                                             named));
}

void prepare_for_proxy(Start& nvcc, const Session& session) {
  restore_cleared_variables(session.plan());
  hide_stand_in_compilers(session);
  nvcc.arguments = map_toolkit_paths(nvcc.arguments, nvcc.program, session);
  if (session.plan().compat) replace_absent_host_compiler(nvcc, session);
}

// Gives ccache or sccache the nvcc of a proxy folder as its compiler.
void put_proxy_behind_cache(Start& cache, const Session& session) {
  const std::string& named = cache.arguments.front();
  fs::path nvcc = contains(named, "/") ? fs::path(named) : platform::find_program(named);
  if (session.plan().compat && !platform::is_file(nvcc)) {
    nvcc = session.plan().nvcc;
    note_absent_toolkit(session, root_in_path(named, Syntax::posix), nvcc.string());
  }

  // A wrapper keeps its place, and the library finds the real nvcc beneath it.
  if (!is_real_nvcc(nvcc)) return;

  leave_session(session.folder());
  const setup::ProxyFolder folder = setup::folder_for(nvcc.string());
  if (folder.path != session.plan().proxy_folder) setup::make_folder(folder, false);

  Start compile{.program = nvcc.string(), .arguments = Words(cache.arguments.begin() + 1, cache.arguments.end())};
  prepare_for_proxy(compile, session);
  cache.arguments = {folder.nvcc().string()};
  append(cache.arguments, compile.arguments);
}

// The library diverts the start of an absent program only under `compat`.
fs::path replacement_for_absent(const Start& start, const Session& session) {
  hide_stand_in_compilers(session);

  // make and Python search PATH by trying each folder in turn, so a later folder may well have the program.
  const std::string name(file_name(start.program, Syntax::posix));
  if (fs::path found = platform::find_program(name); !contains(start.name, "/") && !found.empty()) return found;

  if (const std::string_view gcc = unversioned_name_of_absent_gcc(start.program); !gcc.empty()) {
    session.note(NoteKind::change, fmt::format("{} is not installed; it was mapped to {}", start.name, gcc));
    return platform::find_program(gcc);
  }

  // A tool that an installed toolkit lacks is not taken from another one.
  const std::string root = root_in_path(start.program, Syntax::posix);
  if (platform::is_file(nvcc_program_in(fs::path(root) / "bin"))) return {};

  const std::string& nvcc = session.plan().nvcc;
  note_absent_toolkit(session, absent_toolkit_in(root).empty() ? start.name : root, nvcc);
  return name == "nvcc" ? fs::path(nvcc) : layout_behind_wrapper(nvcc).root / "bin" / name;
}

// The compiler runs as our child, outside the session, so that it is not diverted again.
[[noreturn]] void supervise_host_compiler(const Start& compiler, const Session& session) {
  leave_session(session.folder());
  const platform::Launch launch{.program = compiler.program,
                                .arguments = compiler.arguments,
                                .variables = compiler.variables,
                                .inherit_input = true,
                                .direct_output = true};
  platform::exit_as(compile_with_cures(launch, session));
}

void adjust_host_compiler(Start& compiler, const Session& session) {
  const SessionPlan& plan = session.plan();
  const Words additions = last_resort_flags(compiler.arguments, session);
  compiler.arguments = map_toolkit_paths(compiler.arguments, plan.nvcc, session);
  append(compiler.arguments, additions);

  // The build may have cleared these variables, or set its own.
  if (plan.compat && !plan.nvcc.empty()) {
    restore_cleared_variables(plan);
    compiler.variables = variables_for_compat(plan.nvcc);

    // A child gets its path as argv[0], and clang tells C from C++ by that name.
    const bool keeps_name = file_name(compiler.program, Syntax::posix) == file_name(compiler.name, Syntax::posix);
    if (keeps_name && !proxy::is_disabled() && may_compile_again(compiler.arguments)) {
      supervise_host_compiler(compiler, session);
    }
  }
}

// Adjusts the start of a program that is not nvcc.
void adjust(Start& start, const Session& session) {
  if (!platform::is_file(start.program)) {
    const std::string replacement = replacement_for_absent(start, session).string();
    if (platform::is_file(replacement)) start.program = start.name = replacement;
    return;
  }

  const std::string called = fs::path(start.program).filename().string();
  if (called == "ccache" || called == "sccache") return put_proxy_behind_cache(start, session);

  const std::string name = platform::real_path(start.program).filename().string();
  if (name == "make" || name == "gmake") {
    start.variables = variables_for_make(start.arguments, session);
  } else if (name != "cmake") {
    adjust_host_compiler(start, session);
  } else if (is_cmake_configure(start.arguments)) {
    start.variables = variables_for_cmake(session);
    append(start.arguments, arguments_for_cmake(session));
  }
}

// A fault of ours must not stop the build, so the program then starts as it would have.
[[noreturn]] void adjust_and_resume(const Start& original, const fs::path& session_folder) {
  Start start = original;
  try {
    adjust(start, Session(session_folder));
  } catch (const std::exception& error) {
    platform::write_text(platform::Stream::error,
                         note_line(fmt::format("{} starts unchanged: {}", original.name, error.what())));
    start = original;
  }

  // A replacement for an absent program is diverted in its turn, and a cache is not diverted by its own constructor.
  const bool is_diverted_again = start.program == original.program && !original.program.ends_with("ccache");
  if (is_diverted_again) start.variables[RESUMED_VARIABLE] = std::to_string(platform::process_id());

  try {
    carry_out(start);
  } catch (const std::exception& error) {
    constexpr std::uint32_t shells_code_for_not_found = 127;
    platform::write_text(platform::Stream::error, fmt::format("nvcc-shim: {}\n", error.what()));
    platform::exit_as({.code = shells_code_for_not_found});
  }
}

}  // namespace

void receive_call(Call& own) {
  const std::string session_folder = platform::variable(SESSION_VARIABLE);
  constexpr std::size_t leading_words = 3;
  const Words& words = own.arguments;
  if (words.size() < leading_words || words[0] != INTERCEPTED_OPTION) return leave_session(session_folder);

  Start start{.program = words[1], .name = words[2], .arguments = Words(words.begin() + leading_words, words.end())};
  const fs::path real = platform::real_path(start.program);
  if (!real.filename().string().starts_with("nvcc")) adjust_and_resume(start, session_folder);

  leave_session(session_folder);
  const bool keeps_name = fs::path(start.program).filename().string().starts_with("nvcc");
  start.program = (keeps_name ? fs::absolute(start.program) : real).string();
  try {
    prepare_for_proxy(start, Session(session_folder));
  } catch (const std::exception& error) {
    platform::write_text(platform::Stream::error, note_line(fmt::format("no path is mapped: {}", error.what())));
  }

  own.arguments = {start.program};
  append(own.arguments, start.arguments);
}

}  // namespace shim::run
