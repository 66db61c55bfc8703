// Flags of the host compiler and linker that a build gave to nvcc itself. They are forwarded.
#include <fmt/core.h>

#include <array>

#include "command/paths.hpp"
#include "command/quoting.hpp"
#include "rules/builtin.hpp"
#include "rules/host_flag_names.hpp"

namespace shim::rules {
namespace {

constexpr auto werror_kinds = std::to_array<std::string_view>(
    {"all-warnings", "cross-execution-space-call", "default-stream-launch", "deprecated-declarations",
     "ext-lambda-captures-this", "missing-launch-bounds", "reorder"});

Replacement to_host(std::string_view flag, Syntax syntax) {
  Replacement replacement{{host_flag_word(flag, syntax)},
                          fmt::format("passed {} on to the host compiler, whose flag it is", flag)};
  if (is_listed(flag.substr(1), "fshort-* fpack-struct* funsigned-char funsigned-bitfields Zp#")) {
    replacement.reason += "; device code does not get it, and may lay out shared data otherwise";
    replacement.warning = Code::layout_for_host_only;
  }
  return replacement;
}

Replacement to_linker(std::string_view written, const Words& flags, Syntax syntax) {
  return {{linker_flags_word(flags, syntax)}, fmt::format("passed {} on to the linker", written)};
}

// gcc's -Werror takes no value and its -Werror=NAME other ones; nvcc's own would swallow the next word.
std::optional<Replacement> host_werror(const Argument& argument, Syntax syntax) {
  const auto kinds = split(argument.value, ",");
  if (argument.words[0].starts_with("--") || (!kinds.empty() && is_among(kinds[0], werror_kinds))) return std::nullopt;
  if (argument.words.size() == 2 && !argument.value.starts_with('-') && !contains(argument.value, "."))
    return std::nullopt;
  Replacement replacement =
      to_host(syntax == Syntax::windows && argument.words[0] == "-Werror" ? "/WX" : argument.words[0], syntax);
  if (argument.words.size() == 2) replacement.words.push_back(argument.value);
  return replacement;
}

std::optional<Replacement> slash_flag(std::string_view word) {
  const std::string_view name = word.substr(1);
  const bool is_path =
      is_among(lower(extension_of(word)), {".cu", ".c", ".cc", ".cpp", ".cxx", ".obj", ".o", ".res", ".ptx"}) ||
      (ends_with_ignoring_case(word, ".lib") && !contains(word, ":"));
  if (is_path || name.empty()) return std::nullopt;
  if (is_cl_flag(name)) return to_host(word, Syntax::windows);
  if (is_link_exe_flag(name)) return to_linker(word, {std::string(word)}, Syntax::windows);
  // The device compiler needs these too.
  if (name.starts_with("FI") && is_among(lower(extension_of(name)), {".h", ".hh", ".hpp", ".hxx", ".cuh"})) {
    return Replacement{{"-include", std::string(name.substr(2))}, fmt::format("wrote {} as nvcc's -include", word)};
  }
  if (is_among(name[0], std::string_view("DUI")) &&
      (name[0] == 'I' || !contains(name.substr(0, name.find('=')), "/"))) {
    return Replacement{{fmt::format("-{}", name)}, fmt::format("wrote {} as nvcc's -{}", word, name)};
  }
  return std::nullopt;
}

std::optional<Replacement> host_input(const Command& command, const std::string& word, const Context& context) {
  if (command.syntax() == Syntax::windows) {
    const bool flag =
        word.starts_with('/') && !command.has("forward-slash-prefix-opts") && !names_file(command, word, context);
    return flag ? slash_flag(word) : std::nullopt;
  }
  // nvcc knows no libfoo.so.1. It moves -Xlinker away from the objects, so --as-needed might discard the library.
  const auto version = word.rfind(".so.");
  if (version == std::string::npos || word.find_first_not_of("0123456789.", version + 4) != std::string::npos)
    return std::nullopt;
  if (command.phase() != Phase::link && command.phase() != Phase::run) return std::nullopt;
  return to_linker(word, {"--push-state", "--no-as-needed", word, "--pop-state"}, Syntax::posix);
}

std::optional<Replacement> dash_flag(const std::string& word, Syntax syntax) {
  const std::string_view name = std::string_view(word).substr(1);
  if (!(syntax == Syntax::windows ? is_cl_flag(name) : is_gcc_flag(name))) return std::nullopt;
  if (!word.starts_with("-Wl,")) return to_host(word, syntax);
  const auto pieces = split(name.substr(3), ",");
  return to_linker(word, Words(pieces.begin(), pieces.end()), syntax);
}

// gcc's flags whose value is the next word, which nvcc takes for a file.
Edits forward_flags_with_values(const Command& command) {
  const std::vector<Argument>& arguments = command.arguments();
  Edits edits;
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    if (arguments[index - 1].kind != Argument::Kind::unknown || arguments[index].kind != Argument::Kind::input)
      continue;
    const std::string &flag = arguments[index - 1].value, &value = arguments[index].value;
    const std::string bare = flag.starts_with("-Wl,") ? flag.substr(4) : flag;
    const bool for_linker = is_among(bare, {"-z", "-rpath", "-rpath-link", "-soname", "--version-script"});
    if (!for_linker && !is_among(flag, {"-iquote", "-idirafter", "-imacros", "-isysroot", "--param", "--sysroot"}))
      continue;
    const Words words = for_linker ? Words{linker_flags_word({bare, value}, Syntax::posix)}
                                   : Words{host_flag_word(flag, Syntax::posix), host_flag_word(value, Syntax::posix)};
    edits.push_back(
        {.reason = fmt::format("passed {} {} on to the {}", flag, value, for_linker ? "linker" : "host compiler"),
         .replaced = {{index - 1, words}, {index, {}}}});
  }
  return edits;
}

// gcc heeds its last -O. nvcc would put its own after a forwarded one, whatever their order.
Edits drop_overridden_levels(const Command& command) {
  Edit edit;
  std::optional<std::size_t> last;
  bool has_gcc_level = false;
  for (std::size_t index = 0; index < command.arguments().size(); ++index) {
    const Argument& argument = command.arguments()[index];
    if (!argument.is("optimize")) continue;
    has_gcc_level = has_gcc_level || is_among(argument.value, {"s", "g", "z", "fast"});
    if (last) edit.replaced[*last] = {};
    last = index;
  }
  if (!has_gcc_level || edit.replaced.empty()) return {};
  edit.reason = fmt::format("kept only -O{}, the last level, as gcc would", command.arguments()[*last].value);
  return {edit};
}

Edits forward_single_words(const Command& command, const Context& context, bool forwards_all) {
  return replace_each(command, [&](const Argument& argument) -> std::optional<Replacement> {
    const std::string& word = argument.words[0];
    if (argument.kind == Argument::Kind::input) return host_input(command, word, context);
    // -Ofast and -std=c99 look like nvcc's own, so nvcc does not forward them.
    const bool mistaken = (argument.is("std") && !argument.value.starts_with("c++")) ||
                          (argument.is("optimize") && !parse_integer(argument.value));
    const bool unknown = argument.kind == Argument::Kind::unknown && !forwards_all && !word.empty() &&
                         !context.toolkit.lists(word.substr(0, word.find('=')));
    return mistaken || unknown ? dash_flag(word, command.syntax()) : std::nullopt;
  });
}

}  // namespace

// The first steps change how the rest of the line reads, so each has a pass of its own.
Edits forward_host_flags(const Command& command, const Context& context) {
  const bool posix = command.syntax() == Syntax::posix;
  const bool forwards_all = command.has("forward-unknown-opts") || command.has("forward-unknown-to-host-compiler") ||
                            command.has("forward-unknown-to-host-linker");
  Edits edits = replace_each(command, [&](const Argument& argument) {
    return argument.is("Werror") ? host_werror(argument, command.syntax()) : std::nullopt;
  });
  if (edits.empty() && posix) edits = drop_overridden_levels(command);
  if (edits.empty() && posix && !forwards_all) edits = forward_flags_with_values(command);
  if (!edits.empty()) return edits;

  edits = forward_single_words(command, context, forwards_all);
  if (!edits.empty() && posix && !forwards_all) append(edits, keep_libraries_in_place(command));
  if (!edits.empty() && !command.compiles_cuda()) {
    for (Edit& edit : edits) edit.warning = Code::none;  // No device code can disagree.
  }
  return edits;
}

}  // namespace shim::rules
