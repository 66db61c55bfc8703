#include "run/host_compile.hpp"

#include <algorithm>

#include "command/command.hpp"
#include "command/host_options.hpp"
#include "command/paths.hpp"
#include "platform/files.hpp"
#include "platform/preload.hpp"
#include "text/words.hpp"

namespace shim::run {
namespace {

// Whether a run of the compiler for an answer alone could still write a file, and so overwrite one of the user's.
bool may_write_files(const Words& without_outputs) {
  return std::ranges::any_of(parse_host_flags(HostTool::gcc, without_outputs), [](const HostFlag& flag) {
    if (flag.tool != HostTool::gcc || flag.is_operand()) return false;
    return !flag.is_known() || flag.runs_code() || flag.has(Effect::side_outputs) ||
           flag.role() == ValueRole::file_written;
  });
}

}  // namespace

HostArguments sort_arguments(const Words& arguments) {
  HostArguments sorted;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if (is_among(word, {"-o", "-MF", "-MT", "-MQ"}) && i + 1 < arguments.size()) {
      ++i;
      if (word == "-o") sorted.outputs.push_back(arguments[i]);
    } else if (word.starts_with("-o")) {
      sorted.outputs.push_back(word.substr(2));
    } else if (!word.starts_with("-M")) {
      sorted.without_outputs.push_back(word);
      if (!word.starts_with('-') && is_among(extension_of(word), host_source_extensions())) {
        sorted.sources.push_back(word);
      }
    }
  }
  return sorted;
}

Words host_source_extensions() { return {".c", ".cc", ".cpp", ".cxx", ".C"}; }

bool may_compile_again(const Words& arguments) {
  // An options file may name an output, which a question to the compiler would overwrite.
  const auto is_unsuitable = [](const std::string& word) {
    return is_among(word, {"-", "-o-", "-E", "-M", "-MM", "-fsyntax-only"}) || word.starts_with('@') ||
           word.starts_with("--output");
  };
  const HostArguments sorted = sort_arguments(arguments);
  if (sorted.sources.size() != 1 || std::ranges::any_of(arguments, is_unsuitable)) return false;
  if (may_write_files(sorted.without_outputs)) return false;

  // A cache would keep the cured object as the compiler's own answer, and serve it to builds without the proxy.
  if (is_among(platform::parent_program().filename().string(), {"ccache", "sccache"})) return false;

  // A probe may be asking whether that very name is declared. Its files have the same names for every compiler.
  Call call{.program = "nvcc", .arguments = sorted.sources, .directory = platform::working_directory()};
  for (const std::string& output : sorted.outputs) append(call.arguments, Words{"-o", output});
  return Command(call).probe() == Probe::none;
}

platform::Captured ask_compiler(platform::Launch compiler, const Words& question) {
  compiler.arguments = sort_arguments(compiler.arguments).without_outputs;
  append(compiler.arguments, question);
  compiler.arguments.emplace_back("-fdiagnostics-color=never");
  compiler.variables["LC_ALL"] = "C";
  compiler.inherit_input = false;
  return platform::capture(compiler, platform::Streams::separate);
}

}  // namespace shim::run
