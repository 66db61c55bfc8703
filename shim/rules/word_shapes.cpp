#include "rules/word_shapes.hpp"

#include <array>

#include "command/host_options.hpp"
#include "command/paths.hpp"
#include "command/quoting.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::rules {
namespace {

constexpr auto curly_quotes = std::to_array<std::string_view>({"\xE2\x80\x9C", "\xE2\x80\x9D"});

}  // namespace

bool is_continuation(std::string_view word) { return word == "\\" || word == "^"; }

bool is_nvcc_option(const std::string& word) { return parse_arguments({word}).front().kind == Argument::Kind::option; }

std::optional<std::string> with_plain_dash(std::string_view word) {
  const bool follows_hyphen = word.starts_with('-');
  if (follows_hyphen) word.remove_prefix(1);
  const std::string_view dash = leading_long_dash(word);
  if (dash.empty()) return std::nullopt;

  const std::string name = replace_all(word.substr(dash.size()), dash, "-");
  const bool is_long_name = !name.starts_with('-') && is_nvcc_option("--" + name) && !is_nvcc_option('-' + name);
  return (follows_hyphen || is_long_name ? "--" : "-") + name;
}

std::string without_wrapping(std::string_view word) {
  std::string text = replace_all(replace_all(word, no_break_space, " "), "\\\"", "\"");
  for (const std::string_view curly : curly_quotes) text = replace_all(text, curly, "\"");
  text = std::string(trim(text));

  const bool is_quoted = text.size() > 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

bool holds_several_flags(std::string_view word) {
  const std::string text = replace_all(word, no_break_space, " ");
  for (auto at = text.find('-', 1); at != std::string::npos; at = text.find('-', at + 1)) {
    // A dash that stands alone, as in the folder "Old - Backup", starts no flag.
    const bool starts_flag = at + 1 < text.size() && !is_space(text[at + 1]);
    if (starts_flag && (is_space(text[at - 1]) || text[at - 1] == ';')) return true;
  }
  return false;
}

bool looks_mangled(std::string_view word) {
  return word.find_first_of(white_space) != std::string_view::npos || holds_several_flags(word) ||
         contains(word, "\\=") || with_plain_dash(word) || without_wrapping(word) != word;
}

bool is_mangled_input(std::string_view word, bool is_taken) {
  if (trim(word).empty() || is_continuation(word) || word.starts_with('@') || with_plain_dash(word)) return true;

  const std::string bare = without_wrapping(word);
  if (bare == word) return false;

  // nvcc puts a file's name in double quotes for its shell, where a second pair cancels the first. That does no harm
  // unless the name holds a space.
  const bool survives = is_taken && word == '"' + bare + '"' && !contains(bare, " ");
  return bare.starts_with('-') || !survives;
}

bool has_stray_quote(const Argument& argument, Syntax syntax) {
  const Option& option = *argument.option;
  const bool is_path = option.names != Names::text && option.names != Names::tool_options;
  const bool is_checked = option.takes == Takes::list || (is_path && syntax == Syntax::windows);
  if (!is_checked || !contains(argument.value, "\"")) return false;

  // Releases disagree on whether a backslash protects a quote, so such a value is not judged.
  return !contains(argument.value, "\\\"") && std::ranges::count(argument.value, '"') % 2 == 1;
}

bool is_plain_gcc_flag(std::string_view word) { return is_among(word, {"-Werror", "-O"}); }

bool loses_brackets(std::string_view text, Version cuda) {
  return cuda < first_keeping_brackets && text.find_first_of("[]") != std::string_view::npos;
}

bool has_input_extension(std::string_view word) {
  return word == "-" || is_source_file(word) ||
         is_among(lower(extension_of(word)),
                  {".i", ".ii", ".s", ".cubin", ".fatbin", ".ltoir", ".o", ".obj", ".a", ".lib", ".res", ".so"});
}

bool looks_like_path(std::string_view word) {
  const bool is_linker_flag = ends_with_ignoring_case(word, ".lib") && contains(word, ":");
  return has_input_extension(word) && !is_linker_flag;
}

bool is_versioned_library(std::string_view word) {
  const std::size_t version = word.rfind(".so.");
  return version != std::string::npos && word.find_first_not_of("0123456789.", version + 4) == std::string::npos;
}

bool takes_next_word(std::string_view word, Syntax syntax) {
  if (syntax == Syntax::windows) return false;
  const std::vector<HostFlag> flags = parse_host_flags(HostTool::gcc, {std::string(word)});
  const bool is_bare_linker_flag = !flags.empty() && flags.back().option == nullptr;
  return is_bare_linker_flag ? read_host_flag(HostTool::ld, word).lacks_value
                             : !flags.empty() && flags.back().lacks_value;
}

bool erase_abi_switch(Words& flags) {
  for (std::size_t i = 0; i + 1 < flags.size(); ++i) {
    if (is_among(flags[i], {"-abi", "--abi-compile"}) && flags[i + 1] == "no") flags[i] = flags[i + 1] = "-abi=no";
  }
  return std::erase_if(flags, [](const auto& flag) { return is_among(flag, {"-abi=no", "--abi-compile=no"}); }) > 0;
}

}  // namespace shim::rules
