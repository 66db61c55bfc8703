#include "compat/host_filter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "command/paths.hpp"
#include "compat/rewriting.hpp"
#include "compat/toolkit_headers.hpp"
#include "platform/files.hpp"
#include "platform/links.hpp"
#include "text/encoding.hpp"
#include "text/windows_line.hpp"

namespace shim::compat {
namespace {

constexpr std::string_view compiler_file = "nvcc-shim-compiler-folder.txt";
constexpr std::uint64_t max_text_bytes = std::uint64_t{1} << 30;

// nvcc.exe refuses a cl.exe that has no vcvarsall.bat in the `VC` folder above it. So the filter of a cl.exe keeps that
// part of its path, and that of any other compiler only its name.
std::filesystem::path path_inside_filter(const std::filesystem::path& host_compiler) {
  if (platform::syntax != Syntax::windows) return host_compiler.filename();

  std::filesystem::path inside;
  for (const std::filesystem::path& part : host_compiler.lexically_normal()) {
    if (equal_ignoring_case(part.string(), "VC")) {
      inside = part;
    } else if (!inside.empty()) {
      inside /= part;
    }
  }
  return inside.empty() ? host_compiler.filename() : inside;
}

// A compiler cache knows the filter by its path, so the path changes with both programs.
std::filesystem::path root_of_filter(const std::string& host_compiler) {
  const std::filesystem::path& own = platform::own_program();
  const std::string stamp = fmt::format("{}\n{}\n{}\n{}", host_compiler, platform::file_stamp(host_compiler),
                                        own.string(), platform::file_stamp(own));
  return overlays_folder() / ("filter-" + fingerprint(stamp));
}

// Under --use-local-env nvcc.exe only looks for these files, and runs none of them. The first is Visual Studio 2015's.
void create_vcvars_files(const std::filesystem::path& vc) {
  platform::make_private_folders(vc / "Auxiliary" / "Build");
  for (const char* name : {"vcvarsall.bat", "Auxiliary/Build/vcvarsall.bat", "Auxiliary/Build/vcvars64.bat"}) {
    platform::replace_file(vc / name, "@exit /b 1\r\n");
  }
}

// A link fails if another process has just made it, and on Windows also between two drives.
void link_own_program(const std::filesystem::path& link) {
  if (platform::link_file(platform::own_program(), link) || platform::is_file(link)) return;
  platform::replace_file(link, platform::read_file(platform::own_program(), max_text_bytes));
}

// nvcc.exe gives cl.exe most of its arguments in a response file.
Words expanded_arguments(const Call& call) {
  Words arguments;
  for (const std::string& argument : call.arguments) {
    if (call.syntax != Syntax::windows || !argument.starts_with('@')) {
      arguments.push_back(argument);
      continue;
    }
    const std::string text = decode(platform::read_file_if_possible(argument.substr(1), max_text_bytes).value_or(""));
    for (const std::string_view line : split(text, "\r\n")) append(arguments, split_windows_arguments(line));
  }
  return arguments;
}

// The file that gcc's -o or cl.exe's -Fi names. It is empty if the text goes to standard output.
std::string preprocessed_file(const Words& arguments) {
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at] == "-o" && at + 1 < arguments.size()) return arguments[at + 1];
    if (arguments[at].starts_with("-Fi")) return arguments[at].substr(3);
  }
  return "";
}

void rewrite_file(const std::string& path, std::string (*rewrite)(std::string_view)) {
  if (!platform::is_file(path)) return;
  const std::string text = platform::read_file(path, max_text_bytes);
  const std::string rewritten = rewrite(text);
  if (rewritten != text) platform::replace_file(path, rewritten);
}

std::string rewrite_preprocessed(std::string_view text) { return unquote_symbols(add_masks_to_ptx(text)); }

platform::Exit preprocess(const platform::Launch& launch, const Words& arguments) {
  if (const std::string file = preprocessed_file(arguments); !file.empty()) {
    const platform::Exit exit = platform::run(launch);
    if (exit.succeeded()) rewrite_file(file, rewrite_preprocessed);
    return exit;
  }

  std::string text;
  const platform::Exit exit = platform::relay(launch, [&](platform::Stream stream, std::string_view bytes) {
    if (stream != platform::Stream::output) return platform::write_bytes(stream, bytes);
    text += bytes;
    return true;
  });
  return platform::write_bytes(platform::Stream::output, rewrite_preprocessed(text)) ? exit : platform::Exit{.code = 1};
}

}  // namespace

Edits use_host_filter(const Command& command, const std::string& host_compiler) {
  const std::filesystem::path filter = root_of_filter(host_compiler) / path_inside_filter(host_compiler);
  Edit edit{.reason = fmt::format("ran {} through a filter that rewrites what no header can reach", host_compiler),
            .added = {"-ccbin", filter.string()}};
  for (std::size_t index = 0; index < command.arguments().size(); ++index) {
    if (command.arguments()[index].is("compiler-bindir")) edit.replaced[index] = {};
  }

  // nvcc.exe would run the vcvars file above the filter. --use-local-env stops that, but nvcc.exe then needs the
  // same cl.exe first on PATH.
  if (command.syntax() == Syntax::windows) {
    if (!command.has("use-local-env")) edit.added.emplace_back("--use-local-env");
    edit.variables["PATH"] = fmt::format("{};{}", filter.parent_path().string(), command.call().variable("PATH"));
  }
  return {edit};
}

void create_host_filter(const std::string& host_compiler) {
  const std::filesystem::path root = root_of_filter(host_compiler);
  const std::filesystem::path filter = root / path_inside_filter(host_compiler);
  if (platform::is_file(filter)) return;

  const std::filesystem::path folder = filter.parent_path();
  platform::make_private_folders(folder);
  platform::replace_file(folder / compiler_file, parent_of(host_compiler, platform::syntax));

  if (platform::is_folder(root / "VC")) create_vcvars_files(root / "VC");

  // Given a gcc, nvcc links with the g++ beside it.
  link_own_program(folder / replace_all(filter.filename().string(), "gcc", "g++"));
  link_own_program(filter);
}

std::optional<std::filesystem::path> compiler_behind_filter(const std::filesystem::path& program) {
  const auto folder = platform::read_file_if_possible(program.parent_path() / compiler_file, max_text_bytes);
  if (program.empty() || !folder) return std::nullopt;
  return *folder / program.filename();
}

std::optional<platform::Exit> run_as_host_filter(const Call& call) {
  const std::string_view name = file_name(call.program, call.syntax);

  // nvcc.exe starts cl.exe by its bare name.
  const std::filesystem::path started =
      name == call.program ? platform::find_program(name) : std::filesystem::path(call.program);
  const std::optional<std::filesystem::path> compiler = compiler_behind_filter(started);
  if (!compiler) return std::nullopt;

  const platform::Launch launch{.program = compiler->string(),
                                .arguments = call.arguments,
                                .raw_arguments = call.raw_arguments,
                                .inherit_input = true};
  try {
    const Words arguments = expanded_arguments(call);
    if (is_among("-E", arguments) || is_among("-P", arguments)) return preprocess(launch, arguments);

    for (const std::string& argument : arguments) {
      if (argument.ends_with(".cudafe1.cpp")) rewrite_file(argument, join_extern_references);
    }
    return platform::run(launch);
  } catch (const std::exception& error) {
    platform::write_bytes(platform::Stream::error, error_line(Code::cannot_start, error.what()));
    return platform::Exit{.code = 1};
  }
}

}  // namespace shim::compat
