#include "text/windows_line.hpp"

namespace shim {
namespace {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

// Takes one argument off the line. Backslashes count only before a quote: each pair gives one backslash, and an odd one
// makes the quote literal. Within quotes, two quotes give one.
LineWord take_windows_word(std::string_view& line) {
  LineWord word;
  bool quoted = false;
  std::size_t at = 0;
  while (at < line.size() && (quoted || !is_blank(line[at]))) {
    std::size_t after = at;
    while (after < line.size() && line[after] != '"' && (quoted || !is_blank(line[after]))) ++after;
    const bool has_quote = after < line.size() && line[after] == '"';

    std::size_t backslashes = 0;
    while (has_quote && after - backslashes > at && line[after - backslashes - 1] == '\\') ++backslashes;
    word.text += line.substr(at, after - backslashes - at);
    at = after;
    if (!has_quote) break;

    word.text.append(backslashes / 2, '\\');
    ++at;
    if (backslashes % 2 == 1) {
      word.text += '"';
    } else if (quoted && at < line.size() && line[at] == '"') {
      word.text += line[at++];
    } else {
      quoted = !quoted;
    }
  }
  word.spelling = line.substr(0, at);
  line.remove_prefix(at);
  return word;
}

void skip_blanks(std::string_view& line) {
  while (!line.empty() && is_blank(line[0])) line.remove_prefix(1);
}

}  // namespace

std::vector<LineWord> scan_windows_arguments(std::string_view arguments) {
  std::vector<LineWord> words;
  for (skip_blanks(arguments); !arguments.empty(); skip_blanks(arguments)) {
    words.push_back(take_windows_word(arguments));
  }
  return words;
}

Words split_windows_arguments(std::string_view arguments) {
  Words words;
  for (skip_blanks(arguments); !arguments.empty(); skip_blanks(arguments)) {
    words.push_back(take_windows_word(arguments).text);
  }
  return words;
}

ProgramAndArguments split_windows_program(std::string_view line) {
  std::string program;
  skip_blanks(line);
  for (bool quoted = false; !line.empty() && (quoted || !is_blank(line[0])); line.remove_prefix(1)) {
    if (line[0] == '"') {
      quoted = !quoted;
    } else {
      program += line[0];
    }
  }
  skip_blanks(line);
  return {program, line};
}

std::string quote_for_windows(std::string_view word) {
  const bool grouped = word.empty() || word.find_first_of(" \t\n") != std::string_view::npos;
  std::string spelling = grouped ? "\"" : "";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') spelling.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    spelling += c;
  }
  if (grouped) spelling.append(backslashes, '\\') += '"';
  return spelling;
}

std::string join_windows_arguments(const Words& words) {
  Words spellings;
  for (const std::string& word : words) spellings.push_back(quote_for_windows(word));
  return join(spellings, " ");
}

}  // namespace shim
