#include "replay/hazards.hpp"

#include <fmt/format.h>

#include <array>

#include "command/paths.hpp"
#include "diagnose/places.hpp"
#include "host/ccbin.hpp"
#include "host/msvc.hpp"

namespace shim::replay {
namespace {

// Flags of gcc, Clang, cl.exe and their linkers that load or start other code, or read more flags; by how they start.
constexpr auto loading_flags = std::to_array<std::string_view>(
    {"@", "wrapper", "fplugin", "fpass-plugin", "fmodule-mapper", "plugin", "load", "specs", "prefix", "ld-path",
     "gcc-toolchain", "config", "Xclang", "error-handling-script", "analyze:plugin", "analyze:only"});

bool has_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

bool loads_code(std::string_view flag) {
  const std::string_view name = flag.substr(std::min(flag.find_first_not_of("-/"), flag.size()));
  if (name.size() == flag.size() && !flag.starts_with('@')) return false;
  // -B, /B1 and /Bx choose the compiler's passes; the linkers' -Bstatic and the like do not.
  const bool harmless =
      is_among(name, {"Bstatic", "Bdynamic", "Bsymbolic", "Bsymbolic-functions", "Brepro", "Bt", "Bt+", "Bv"});
  if (name.starts_with('B') && !harmless) return true;
  if (name.starts_with("fuse-ld=") && has_any(name, "/\\")) return true;
  return std::ranges::any_of(loading_flags, [&](std::string_view start) { return name.starts_with(start); });
}

bool passes_loading_flag(const Argument& argument, Syntax syntax) {
  const bool for_tool = argument.option != nullptr && argument.option->names == Names::tool_options;
  const bool is_flag =
      argument.kind == Argument::Kind::unknown || (argument.option == nullptr && argument.value.starts_with('@'));
  if (!for_tool && !is_flag) return false;
  for (const std::string& word : argument.items(syntax)) {
    // A POSIX path is no flag. -Wl, and -Wp, hold more flags.
    if (syntax == Syntax::posix && word.starts_with('/')) continue;
    if (std::ranges::any_of(split(word, ","), loads_code)) return true;
  }
  return false;
}

// nvcc puts these values in double quotes, and all others on its shell's line as they are.
bool is_quoted_by_nvcc(const Argument& argument) {
  if (argument.option == nullptr) return argument.kind == Argument::Kind::input;
  return argument.is("define-macro") || argument.is("include-path") || argument.is("system-include") ||
         argument.is("library-path") || argument.is("pre-include") || argument.is("output-file") ||
         argument.is("keep-dir");
}

// One such value can turn the quotes of all others inside out. nvcc.exe gives cl.exe its flags in a file.
bool can_upset_quotes(const Argument& argument, Syntax syntax) {
  if (argument.is("generate-code")) return false;
  if (syntax == Syntax::windows)
    return !argument.is("define-macro") && !argument.is("compiler-options") && has_any(argument.value, "\"");
  return has_any(argument.value, argument.is("define-macro") ? "\\" : is_quoted_by_nvcc(argument) ? "\\\"" : "\\\"'");
}

bool is_shell_code(const Argument& argument, Syntax syntax, bool quotes_hold) {
  // nvcc takes backslashes out on Linux, which would join `$\(`.
  const std::string text = syntax == Syntax::posix ? replace_all(argument.value, "\\", "") : argument.value;
  if (has_any(text, "\r\n")) return true;
  if (syntax == Syntax::posix &&
      (contains(text, "`") || contains(text, "$(") || contains(text, "${") || contains(text, "$["))) {
    return true;
  }
  return has_any(text, syntax == Syntax::posix ? ";&|<>" : "&|<>") && !(quotes_hold && is_quoted_by_nvcc(argument));
}

// g++, x86_64-conda-linux-gnu-c++, clang++-17.
bool is_named_as_compiler(std::string_view path) {
  return std::ranges::any_of(split(file_name(path, Syntax::posix), "-"), [](std::string_view part) {
    return is_among(part, {"gcc", "g++", "cc", "c++", "clang", "clang++", "nvc++", "icpc", "icpx", "armclang++"});
  });
}

bool is_compiler_of_this_machine(const Command& command, const std::string& ccbin) {
  const Syntax syntax = command.syntax();
  if (syntax == Syntax::windows && diagnose::is_network_path(ccbin)) return false;
  const std::string compiler = host::compiler_of(command);
  // nvcc will say that there is none, unless its shell makes one of the text.
  if (compiler.empty()) return syntax == Syntax::windows ? !has_any(ccbin, "%") : !has_any(ccbin, "$*?[~ \"'\\");
  if (syntax == Syntax::windows)
    return host::msvc_at(compiler) && (is_absolute(ccbin, syntax) || !host::names_a_place(ccbin, syntax));
  const bool installed = compiler.starts_with("/usr/") || compiler.starts_with("/opt/") ||
                         platform::is_same_file(compiler, platform::find_program(file_name(compiler, syntax)));
  return installed && is_named_as_compiler(compiler);
}

std::string_view danger_of(const Argument& argument, const Command& command, bool quotes_hold) {
  if (is_shell_code(argument, command.syntax(), quotes_hold)) return "would be code to the shell that nvcc starts";
  if (argument.is("run")) return "would run the program that it builds";
  if (argument.is("options-file")) return "names a file that cannot be read";
  if (argument.is("compiler-bindir")) {
    return is_compiler_of_this_machine(command, argument.value) ? "" : "is no compiler installed on this machine";
  }
  const bool names_program = (argument.option != nullptr && argument.option->names == Names::program) ||
                             (argument.is("target-directory") && contains(argument.value, ".."));
  return names_program || passes_loading_flag(argument, command.syntax()) ? "would have nvcc run other code" : "";
}

}  // namespace

std::string hazard_in(const Command& command, const Words& own_words) {
  const bool quotes_hold = std::ranges::none_of(
      command.arguments(), [&](const Argument& argument) { return can_upset_quotes(argument, command.syntax()); });
  for (const Argument& argument : command.arguments()) {
    if (std::ranges::all_of(argument.words, [&](const std::string& word) { return is_among(word, own_words); }))
      continue;
    const std::string_view danger = danger_of(argument, command, quotes_hold);
    if (danger.empty()) continue;
    return fmt::format("`{}` {}", join(argument.words, " "), danger);
  }
  return {};
}

}  // namespace shim::replay
