#include "command/quoting.hpp"

#include <bitset>

#include "text/windows_line.hpp"

namespace shim {
namespace {

// nvcc splits lists, options files and flags variables at separators outside double quotes. They differ in these
// points.
struct Dialect {
  std::string_view separators;
  bool keeps_quotes = false;
  std::string_view escapable;  // What a backslash protects, and vanishes before: these characters, or `*` for any.
  bool drops_escaped_quotes = false;
};

// The result of splitting a text.
struct Fields {
  Words words;
  bool complete = true;  // No quote is left open, and no backslash dangles.
};

Fields split_fields(std::string_view text, const Dialect& dialect) {
  Fields fields;
  std::bitset<256> separates;
  for (const char c : dialect.separators) separates.set(static_cast<unsigned char>(c));

  std::string word;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\' &&
        (dialect.escapable == "*" || (at + 1 < text.size() && is_among(text[at + 1], dialect.escapable)))) {
      if (++at == text.size()) {
        fields.complete = false;
      } else if (text[at] != '"' || !dialect.drops_escaped_quotes) {
        word += text[at];
      }
    } else if (c == '"') {
      quoted = !quoted;
      if (dialect.keeps_quotes) word += c;
    } else if (quoted || !separates[static_cast<unsigned char>(c)]) {
      word += c;
    } else if (!word.empty()) {
      fields.words.push_back(std::move(word));
      word.clear();
    }
  }
  if (!word.empty()) fields.words.push_back(std::move(word));
  fields.complete = fields.complete && !quoted;
  return fields;
}

std::string escaped(std::string_view text, std::string_view characters) {
  std::string result;
  for (const char c : text) {
    if (is_among(c, characters)) result += '\\';
    result += c;
  }
  return result;
}

Words split_at_commas(std::string_view value, std::string_view escapable) {
  Words items = split_fields(value, {.separators = ",", .keeps_quotes = true, .escapable = escapable}).words;
  for (std::string& item : items) {
    if (item.starts_with('"') && item.find('"', 1) == item.size() - 1) item = item.substr(1, item.size() - 2);
  }
  return items;
}

}  // namespace

Words split_shell_words(std::string_view line) {
  Words words;
  bool in_word = false;
  char quote = '\0';
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote == '\0' && is_space(c)) {
      in_word = false;
      continue;
    }
    const bool escapes = c == '\\' && at + 1 < line.size() &&
                         (quote == '\0' || (quote == '"' && is_among(line[at + 1], std::string_view("\"\\$`\n"))));
    if (escapes && line[++at] == '\n') continue;
    if (!in_word) words.emplace_back();
    in_word = true;
    if (escapes) {
      words.back() += line[at];
    } else if (quote == '\0' && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote != '\0' && c == quote) {
      quote = '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string quote_for_shell(std::string_view word) {
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || is_among(c, std::string_view("_-+=,./:@%"));
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);
  return '\'' + replace_all(word, "'", R"('\'')") + '\'';
}

std::string_view leading_long_dash(std::string_view word) {
  // The en dash, the em dash, two typographic hyphens and the minus sign.
  for (const std::string_view dash : {"\xE2\x80\x93", "\xE2\x80\x94", "\xE2\x80\x90", "\xE2\x80\x91", "\xE2\x88\x92"}) {
    if (word.starts_with(dash)) return dash;
  }
  return {};
}

Words split_line(std::string_view line, Syntax syntax) {
  return syntax == Syntax::windows ? split_windows_arguments(line) : split_shell_words(line);
}

std::string join_line(const Words& words, Syntax syntax) {
  if (syntax == Syntax::windows) return join_windows_arguments(words);
  Words spellings;
  for (const std::string& word : words) spellings.push_back(quote_for_shell(word));
  return join(spellings, " ");
}

std::optional<Words> split_options_file(std::string_view text, Syntax syntax) {
  // Releases of nvcc.exe disagree about \" in these files, so such a file is left for nvcc to read.
  if (syntax == Syntax::windows && contains(text, "\\\"")) return std::nullopt;
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  Fields fields = split_fields(
      text, {.separators = white_space, .escapable = syntax == Syntax::posix ? "*" : "", .drops_escaped_quotes = true});
  if (!fields.complete) return std::nullopt;
  return std::move(fields.words);
}

std::optional<std::string> join_options_file(const Words& words, Syntax syntax) {
  const std::string_view unwritable = syntax == Syntax::windows ? "\"\r\n\\[" : "\"\r\n";
  std::string text;
  for (const std::string& word : words) {
    if (word.empty() || word.find_first_of(unwritable) != std::string::npos) return std::nullopt;
    const std::string_view quote = word.find_first_of(white_space) == std::string::npos ? "" : "\"";
    text.append(quote).append(escaped(word, "\\")).append(quote) += '\n';
  }
  return text;
}

Words split_flags_variable(std::string_view text) {
  return split_fields(text, {.separators = white_space, .keeps_quotes = true}).words;
}

Words split_list(std::string_view value) { return split_at_commas(value, ""); }

Words split_macros(std::string_view value, Syntax syntax) {
  return split_at_commas(value, syntax == Syntax::posix ? "*" : ",");
}

Words split_tool_options(std::string_view value, Syntax syntax) {
  // nvcc.exe drops the quotes, so that cl splits at every space. On Linux they reach the shell that runs the tool.
  if (syntax == Syntax::windows) {
    return split_fields(join(split_fields(value, {.separators = ","}).words, " "), {.separators = white_space}).words;
  }
  return split_shell_words(
      join(split_fields(value, {.separators = ",", .keeps_quotes = true, .escapable = "*"}).words, " "));
}

std::string quote_tool_option(std::string_view flag, Syntax syntax) {
  if (syntax == Syntax::posix) return escaped(quote_for_shell(flag), "\\,\"");
  return contains(flag, ",") ? '"' + std::string(flag) + '"' : std::string(flag);
}

Words split_linker_options(std::string_view value, Syntax syntax) {
  if (syntax == Syntax::windows) return split_tool_options(value, syntax);
  return split_shell_words(
      escaped(join(split_fields(value, {.separators = ",", .keeps_quotes = true}).words, " "), "'"));
}

std::string quote_linker_option(std::string_view flag, Syntax syntax) {
  if (syntax == Syntax::windows) return quote_tool_option(flag, syntax);
  return replace_all(escaped(flag, " \t\\`&|;<>()[]{}*?#~"), ",", "\",\"");
}

bool is_expanded_by_nvcc(std::string_view path, Syntax syntax) {
  return syntax == Syntax::posix && path.find_first_of("$`") != std::string_view::npos;
}

}  // namespace shim
