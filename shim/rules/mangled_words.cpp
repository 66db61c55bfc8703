// Words that were damaged on their way to nvcc, and have one reading.
#include <fmt/core.h>

#include <array>

#include "command/quoting.hpp"
#include "rules/builtin.hpp"
#include "text/encoding.hpp"

namespace shim::rules {
namespace {

using Mended = std::optional<Replacement>;

bool is_option(const std::string& word) { return parse_arguments({word}).front().kind == Argument::Kind::option; }

Mended rewritten(std::string_view word, Words words, std::string_view cause) {
  std::string reason = fmt::format("wrote '{}' as {}: {}", word, join_line(words, Syntax::posix), cause);
  return Replacement{std::move(words), std::move(reason)};
}

// Word processors make one long dash of `-` and of `--`.
std::optional<std::string> with_plain_dash(std::string_view word) {
  for (const std::string_view dash : {"\xE2\x80\x93", "\xE2\x80\x94", "\xE2\x80\x90", "\xE2\x80\x91", "\xE2\x88\x92"}) {
    const auto at = word.find(dash);
    if (at > 1 || (at == 1 && word[0] != '-')) continue;
    const std::string name = replace_all(word.substr(at + dash.size()), dash, "-");
    const bool only_long = at == 0 && !name.starts_with('-') && is_option("--" + name) && !is_option('-' + name);
    return (at == 1 || only_long ? "--" : "-") + name;
  }
  return std::nullopt;
}

// Quotes and backslashes that were meant for a shell which never saw the word.
std::string without_wrapping(std::string_view word) {
  std::string text = replace_all(replace_all(word, "\xC2\xA0", " "), "\\\"", "\"");
  for (const char* curly : {"\xE2\x80\x9C", "\xE2\x80\x9D"}) text = replace_all(text, curly, "\"");
  text = std::string(trim(text));
  const bool wrapped = text.size() > 2 && text.front() == text.back() && (text.front() == '"' || text.front() == '\'');
  return wrapped ? text.substr(1, text.size() - 2) : text;
}

// An option with its value, or several options, in one word.
Mended split_fused(const std::string& word, Syntax syntax) {
  const Words pieces = split_flags_variable(word);
  if (pieces.size() < 2 || !pieces[0].starts_with('-')) return std::nullopt;
  const Option* const option = find_option(pieces[0]);
  const bool one_value =
      option != nullptr && option->takes != Takes::nothing && option->names != Names::text &&
      std::none_of(pieces.begin() + 2, pieces.end(), [&](const std::string& piece) {
        return option->names == Names::tool_options ? piece.starts_with("-X") : piece.starts_with('-');
      });
  constexpr std::string_view cause = "they were one word";
  if (one_value)
    return rewritten(word, {pieces[0], without_wrapping(word.substr(word.find(pieces[1], pieces[0].size())))}, cause);
  return rewritten(word, split_line(word, syntax), cause);
}

// `--gencode` and `-compile`; `-xcu` and `-isystem/usr/include`.
Mended respell_option(const std::string& word) {
  const std::string other = word.starts_with("--") ? word.substr(1) : '-' + word;
  if (find_option(other.substr(0, other.find('='))) != nullptr && other.size() > 3 && is_option(other)) {
    return rewritten(word, {other}, "nvcc's long names take two dashes, and its short ones take one");
  }
  for (const std::string_view name : {"-isystem", "-include", "-MF", "-o", "-x"}) {
    if (!word.starts_with(name) || contains(word, "=")) continue;
    const std::string value = word.substr(name.size());
    if (name == "-x" ? is_among(value, {"cu", "c", "c++"}) : value.find_first_of("./\\") != std::string::npos) {
      return rewritten(word, {std::string(name), value}, "nvcc needs the value apart");
    }
  }
  return std::nullopt;
}

Mended mend_standard(const Argument& argument, const Toolkit& toolkit) {
  constexpr auto drafts = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"++98", "++03"}, {"++0x", "++11"}, {"++1y", "++14"}, {"++1z", "++17"}, {"++2a", "++20"}, {"++2b", "++23"}});
  std::string standard = replace_all(lower(argument.value), "gnu++", "c++");
  for (const auto& [draft, name] : drafts) standard = replace_all(standard, draft, name);
  if (standard == argument.value || !is_among(standard, toolkit.standards)) return std::nullopt;
  return Replacement{argument.with_value(standard),
                     fmt::format("compiling as {}, since nvcc has no -std={}", standard, argument.value),
                     argument.value.starts_with("gnu") ? Code::standard_changed : Code::none};
}

// A CMake list that was not expanded, or flags that a web page has joined by no-break spaces.
Mended split_list_of_flags(const std::string& word) {
  if (!word.starts_with('-') || (!contains(word, ";-") && !contains(word, "\xC2\xA0-"))) return std::nullopt;
  const std::string list = replace_all(word, "\xC2\xA0", ";");
  const auto pieces = split(list, ";");
  if (!std::ranges::all_of(pieces, [](std::string_view piece) { return piece.starts_with('-'); })) return std::nullopt;
  return rewritten(word, Words(pieces.begin(), pieces.end()), "they were one word");
}

Mended mend_option(const Argument& argument, const Command& command, const Context& context) {
  const std::string& word = argument.words[0];
  const Names names = argument.option->names;
  if (const auto plain = with_plain_dash(argument.value); plain && names == Names::tool_options) {
    return rewritten(join(argument.words, " "), argument.with_value(*plain), "its dash was not a hyphen");
  }
  if (argument.words.size() == 1 && contains(word, " ")) {
    const bool spaced =
        word.size() > 3 && word[2] == ' ' && !argument.is("define-macro") && !argument.is("undefine-macro");
    const bool several =
        names == Names::text && !argument.is("define-macro") && !argument.is("run-args") && contains(word, " -");
    if (spaced || several) return split_fused(word, command.syntax());
  }
  if (argument.words.size() == 1 && names == Names::text && argument.option->takes == Takes::value) {
    if (Mended apart = split_list_of_flags(word)) return apart;
  }
  if (argument.is("std")) return mend_standard(argument, context.toolkit);
  return std::nullopt;
}

// An option or a file, inside what a shell should have taken off.
Mended unwrap_word(const std::string& word, const Command& command, const Context& context) {
  const bool had_dash = word.starts_with('-');
  std::string bare = without_wrapping(word);
  if (command.syntax() == Syntax::posix && had_dash) bare = replace_all(replace_all(bare, "\\ ", " "), "\\=", "=");
  if (bare == word) return std::nullopt;
  const bool makes_sense =
      bare.starts_with('-') ? !had_dash || is_option(bare) || contains(bare, " ") : names_file(command, bare, context);
  if (!makes_sense) return std::nullopt;
  return rewritten(word, {bare}, "quotes, escapes or spaces were left in it");
}

Mended mend_unknown_option(const std::string& word, const Command& command, const Toolkit& toolkit) {
  if (Mended apart = split_list_of_flags(word)) return apart;
  if (const auto space = word.find_first_of(white_space); space != std::string::npos) {
    const bool fused = is_option(word.substr(0, space)) || contains(word, " -");
    return fused ? split_fused(word, command.syntax()) : std::nullopt;
  }
  if (command.has("forward-unknown-opts") || command.has("forward-unknown-to-host-compiler")) return std::nullopt;
  if (toolkit.lists(word.substr(0, word.find('=')))) return std::nullopt;
  return respell_option(word);
}

Mended mend_stray_word(const std::string& word, const Command& command, const Context& context) {
  if (trim(word).empty() || word == "\\" || word == "^") {
    return Replacement{{}, fmt::format("dropped the stray word '{}'", word)};
  }
  if (word.starts_with('@') && command.call().files.contains(word.substr(1))) {
    return rewritten(word, {"--options-file", word.substr(1)}, "nvcc does not read @FILE");
  }
  if (const auto plain = with_plain_dash(word)) return rewritten(word, {*plain}, "its dash was not a hyphen");
  if (Mended unwrapped = unwrap_word(word, command, context)) return unwrapped;
  return word.starts_with('-') ? mend_unknown_option(word, command, context.toolkit) : std::nullopt;
}

// nvcc cannot read an options file with a byte order mark, as Notepad and PowerShell write them.
Edits write_out_marked_files(const Command& command) {
  for (std::size_t index = 0; index < command.arguments().size(); ++index) {
    const Argument& argument = command.arguments()[index];
    if (argument.file.empty() || encoding_of(command.call().files.at(argument.file)) == Encoding::utf8) continue;
    return {{.reason = fmt::format("wrote out {}, whose byte order mark nvcc cannot read", argument.file),
             .replaced = {{index, argument.words}}}};
  }
  return {};
}

}  // namespace

Edits mend_dashes(const Command& command) {
  return replace_each(command, [](const Argument& argument) -> Mended {
    const auto plain = argument.option == nullptr ? with_plain_dash(argument.value) : std::nullopt;
    if (!plain || !is_option(*plain)) return std::nullopt;
    return rewritten(argument.value, {*plain}, "its dash was not a hyphen");
  });
}

Edits mend_words(const Command& command, const Context& context) {
  if (Edits closed = close_quoted_folder(command, context); !closed.empty()) return closed;
  const Edits edits = replace_each(command, [&](const Argument& argument) -> Mended {
    if (argument.option != nullptr) return mend_option(argument, command, context);
    Mended mended = mend_stray_word(argument.value, command, context);
    // A file may have any name.
    if (mended && argument.kind == Argument::Kind::input && names_file(command, argument.value, context))
      return std::nullopt;
    return mended;
  });
  return edits.empty() ? write_out_marked_files(command) : edits;
}

}  // namespace shim::rules
