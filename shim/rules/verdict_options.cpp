// The verdict on a command's options: whether the toolkit has them, takes their values, and allows them together.
#include <array>
#include <utility>

#include "rules/verdict_parts.hpp"
#include "rules/word_shapes.hpp"
#include "toolkit/msvc_versions.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::rules {
namespace {

// nvcc reads numbers as strtol does, so a space may precede one but not follow it. An empty value counts as 0.
bool is_number_for_nvcc(std::string_view value) {
  if (!value.empty() && is_space(value.back())) return false;
  value = trim(value, " +");
  return value.empty() || parse_integer(value) || starts_with_ignoring_case(value, "0x");
}

// The name of the same option in this toolkit, if it has one.
std::string accepted_alias(const Option& option, const Toolkit& toolkit) {
  for (const Option& other : all_options()) {
    if (&canonical(other) == &canonical(option) && toolkit.accepts(other)) return "--" + std::string(other.name);
  }
  return {};
}

// An option, with the value that it must have to count. Any value counts where that is empty.
struct OptionUse {
  std::string_view name;
  std::string_view value;
};

// Two options that exclude each other, unless the command also has the option `unless`.
struct OptionConflict {
  OptionUse first;
  OptionUse second;
  std::string_view unless;
};

constexpr auto option_conflicts = std::to_array<OptionConflict>({
    {{"device-c"}, {"relocatable-device-code", "false"}},
    {{"device-w"}, {"relocatable-device-code", "true"}},
    {{"extensible-whole-program"}, {"relocatable-device-code", "true"}},
    {{"extensible-whole-program"}, {"device-c"}},
    {{"device-debug"}, {"dlink-time-opt"}, "dopt"},
});

// The index of the last argument that is this option, if that has the value in question.
std::optional<std::size_t> index_of_use(const OptionUse& use, const Command& command) {
  if (!command.has(use.name) || (!use.value.empty() && command.value(use.name) != use.value)) return std::nullopt;

  std::size_t index = command.arguments().size() - 1;
  while (!command.arguments()[index].is(use.name)) --index;
  return index;
}

std::optional<Problem> judge_32_bits(const std::string& word, const Command& command, Version cuda, Version gone_in) {
  const int msvc = msvc_version_in_path(command.value("compiler-bindir"));
  if (cuda < gone_in && !is_msvc_too_new_for_32_bits(msvc, cuda)) return std::nullopt;
  return Problem{.fault = Fault::machine_32_bit, .subject = word};
}

// What the option takes, if its value is something else. nvcc checks a value even if a later one overrides it.
std::string unmet_expectation(const Argument& argument, const JudgedCommand& judged) {
  const Option& option = *argument.option;
  if (argument.is("optimize") && parse_integer(argument.value).value_or(0) < 0) return "a number from 0 up";
  if (option.values == Option::any_number) return is_number_for_nvcc(argument.value) ? "" : "a number";
  if (option.values.empty() && !argument.is("std")) return {};

  const auto listed = split(option.values);
  const Words allowed = argument.is("std") ? judged.toolkit.standards : Words(listed.begin(), listed.end());

  // nvcc ignores the spaces around the items of a list, but not those around a single value.
  const auto is_allowed_item = [&](std::string_view item) { return is_among(trim(item), allowed); };
  const bool is_allowed = option.takes == Takes::list
                              ? std::ranges::all_of(argument.items(judged.command.syntax()), is_allowed_item)
                              : is_among(argument.value, allowed);
  return is_allowed ? "" : join(allowed, ", ");
}

// -Ofast, -std=c99 and -Werror=format start like nvcc's own options, so nvcc never forwards them.
bool is_host_flag_in_disguise(const Argument& argument, Syntax syntax) {
  const std::string& word = argument.words[0];
  if (is_plain_gcc_flag(word)) {
    return !parse_integer(argument.value) && (argument.value.starts_with('-') || contains(argument.value, "."));
  }
  if (argument.words.size() == 2 || word.starts_with("--") || holds_several_flags(word)) return false;
  if (argument.is("Werror")) return true;
  return (argument.is("optimize") || (argument.is("std") && !argument.value.starts_with("c++"))) &&
         is_host_flag(word, syntax);
}

// nvcc passes these values on unread, so they fail only where their tool runs.
std::optional<Problem> judge_tool_options(const Argument& argument, const JudgedCommand& judged) {
  const Command& command = judged.command;
  const std::string word = join(argument.words, " ");
  const bool reaches_ptxas = argument.is("ptxas-options") && judged.runs_ptxas;
  if (reaches_ptxas && judged.toolkit.version >= first_without_abi_switch) {
    Words flags = argument.items(command.syntax());
    if (erase_abi_switch(flags)) return Problem{.fault = Fault::retired_option, .subject = word};
  }

  const bool runs_compiler = command.phase() > Phase::clean && command.phase() != Phase::library;
  const bool tool_runs = reaches_ptxas || (argument.is("compiler-options") && runs_compiler) ||
                         (argument.is("linker-options") && command.links());
  if (!tool_runs || !with_plain_dash(argument.value) || judged.names_file(argument.value)) return std::nullopt;
  return Problem{.fault = Fault::mangled_word, .subject = word};
}

}  // namespace

std::optional<Problem> judge_option(const Argument& argument, const JudgedCommand& judged) {
  const Command& command = judged.command;
  const Toolkit& toolkit = judged.toolkit;
  const auto problem = [&](Fault fault, std::string other = {}) {
    return Problem{.fault = fault, .subject = join(argument.words, " "), .other = std::move(other)};
  };

  if (argument.lacks_value) {
    return problem(argument.is("Werror") || is_plain_gcc_flag(argument.words[0]) ? Fault::host_flag
                                                                                 : Fault::missing_value);
  }
  if (has_stray_quote(argument, command.syntax())) return problem(Fault::stray_quote);
  if (argument.is("machine") && argument.value == "32") {
    return judge_32_bits(join(argument.words, " "), command, toolkit.version, first_without_32_bits);
  }
  if (argument.option->names == Names::tool_options) return judge_tool_options(argument, judged);

  if (const std::string expected = unmet_expectation(argument, judged); !expected.empty()) {
    if (is_host_flag_in_disguise(argument, command.syntax())) return problem(Fault::host_flag);
    if (looks_mangled(argument.value)) return problem(Fault::mangled_word);
    if (toolkit.is_known() || argument.option->values == Option::any_number) {
      return problem(Fault::invalid_value, expected);
    }
  }

  // What is wrong with an architecture's name is judged elsewhere, once the word has been taken apart.
  const bool names_gpus = argument.is("gpu-architecture") || argument.is("gpu-code") || argument.is("generate-code");
  if (names_gpus && argument.words.size() == 1 && holds_several_flags(argument.value)) {
    return problem(Fault::mangled_word);
  }

  const bool refuses_repeats = toolkit.version.known() && toolkit.version <= last_refusing_repeats;
  if (refuses_repeats && argument.option->takes == Takes::value) {
    const std::string_view last = command.value(argument.option->name);
    if (last.data() != argument.value.data()) return problem(Fault::repeated_option, std::string(last));
  }
  return std::nullopt;
}

std::optional<Problem> judge_unknown(const Argument& argument, const Command& command, const Toolkit& toolkit) {
  const std::string word = join(argument.words, " ");
  if (const Option* const option = argument.option) {
    const bool is_too_new = toolkit.version < option->since || !option->retired.known();
    return Problem{.fault = is_too_new ? Fault::option_too_new : Fault::retired_option,
                   .subject = word,
                   .other = accepted_alias(*option, toolkit),
                   .release = is_too_new ? option->since : Version{}};
  }

  if (toolkit.lists(word.substr(0, word.find('=')))) return std::nullopt;
  if (word == "-m32") return judge_32_bits(word, command, toolkit.version, first_without_m32);
  if (is_host_flag(word, command.syntax()) && !holds_several_flags(word)) {
    return Problem{.fault = Fault::host_flag, .subject = word};
  }
  if (looks_mangled(word)) return Problem{.fault = Fault::mangled_word, .subject = word};

  // A release that we do not know may have options that we do not know.
  if (!toolkit.is_known()) return std::nullopt;
  return Problem{.fault = Fault::unknown_option, .subject = word};
}

std::optional<Problem> judge_conflicts(const Command& command) {
  if (command.phase() != Phase::compile || !command.compiles_cuda()) return std::nullopt;

  for (const OptionConflict& conflict : option_conflicts) {
    const std::optional<std::size_t> first = index_of_use(conflict.first, command);
    const std::optional<std::size_t> second = index_of_use(conflict.second, command);
    if (!first || !second || (!conflict.unless.empty() && command.has(conflict.unless))) continue;

    return Problem{.fault = Fault::conflicting_options,
                   .arguments = {*first, *second},
                   .subject = join(command.arguments()[*first].words, " "),
                   .other = join(command.arguments()[*second].words, " ")};
  }
  return std::nullopt;
}

}  // namespace shim::rules
