// From a call to the start of a process.
#include <fmt/core.h>

#include "command/call.hpp"
#include "command/command.hpp"
#include "command/quoting.hpp"
#include "text/encoding.hpp"
#include "text/windows_line.hpp"

namespace shim {
namespace {

// CreateProcess takes 32,767 characters; the rest is room for a cache's name and settings in front.
constexpr std::size_t longest_windows_line = 31'000;

bool is_too_long(const platform::Launch& launch) {
  const std::string line =
      launch.raw_arguments.empty() ? join_windows_arguments(launch.arguments) : launch.raw_arguments;
  return launch.program.size() + line.size() > longest_windows_line;
}

// Only what every release of nvcc.exe reads alike goes into a file; the rest stays on the line, in its place.
Words with_options_files(const Words& words, const std::filesystem::path& folder, bool ascii_only) {
  Words line;
  std::string content;
  const auto close_file = [&] {
    if (content.empty()) return;
    const auto path = folder / fmt::format("options-{}.txt", line.size());
    platform::replace_file(path, content);
    append(line, {"--options-file", path.generic_string()});
    content.clear();
  };
  for (const Argument& argument : parse_arguments(words)) {
    const Names names = argument.option == nullptr ? Names::input_path : argument.option->names;
    Words portable = argument.words;
    if (argument.kind != Argument::Kind::unknown && names == Names::input_path) {
      portable.back() = replace_all(portable.back(), "\\", "/");
    }
    const auto text = join_options_file(portable, Syntax::windows);
    if (text && !argument.lacks_value && (!ascii_only || is_ascii(*text))) {
      content += *text;
    } else {
      close_file();
      append(line, argument.words);
    }
  }
  close_file();
  return line;
}

}  // namespace

platform::Launch launch_of(const Call& call, std::unique_ptr<platform::ScratchFolder>& scratch) {
  platform::Launch launch{.program = call.program, .arguments = call.arguments, .raw_arguments = call.raw_arguments};
  if (call.directory != platform::working_directory()) launch.directory = call.directory;

  const Environment ours = platform::environment(is_compile_variable);
  for (const auto& [name, value] : ours) {
    if (!call.environment.contains(name)) launch.variables[name] = std::nullopt;
  }
  for (const auto& [name, value] : call.environment) {
    const auto inherited = ours.find(name);
    if (inherited == ours.end() || inherited->second != value) launch.variables[name] = value;
  }

  // A file has no code page of its own, so other text goes there only when it must.
  for (const bool ascii_only : {true, false}) {
    if (call.syntax != Syntax::windows || !is_too_long(launch)) break;
    if (!scratch) scratch = std::make_unique<platform::ScratchFolder>();
    launch.arguments = with_options_files(call.arguments, scratch->path(), ascii_only);
    launch.raw_arguments.clear();
  }
  return launch;
}

}  // namespace shim
