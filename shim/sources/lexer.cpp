#include "sources/lexer.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "text/strings.hpp"

namespace shim::sources {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t longest_raw_delimiter = 16;

// The order matters: the last two make up words.
enum class CharacterClass : std::uint8_t { other, space, bracket, sign, digit, letter };

// Compilers accept `$` and any UTF-8 character in a name. The signs leave out those that open a comment or a directive.
constexpr std::array<CharacterClass, 256> character_classes = [] {
  std::array<CharacterClass, 256> table{};
  for (std::size_t code = 0; code < table.size(); ++code) {
    const auto c = static_cast<char>(code);
    if (is_space(c)) table[code] = CharacterClass::space;
    if (is_digit(c)) table[code] = CharacterClass::digit;
    if (is_letter(c) || c == '_' || c == '$' || code >= 0x80) table[code] = CharacterClass::letter;
  }
  for (const char c : std::string_view("()[]{},;")) table[static_cast<unsigned char>(c)] = CharacterClass::bracket;
  for (const char c : std::string_view(".=*&+-<>!?:|^~")) table[static_cast<unsigned char>(c)] = CharacterClass::sign;
  return table;
}();

constexpr CharacterClass class_of(char c) { return character_classes[static_cast<unsigned char>(c)]; }
constexpr bool is_word_character(char c) { return class_of(c) >= CharacterClass::digit; }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\0'; }
bool is_line_break(char c) { return c == '\n' || c == '\r'; }

// Whether a punctuator that ends in `last` and has `length` characters so far goes on with `next`.
bool continues_punctuator(char last, std::size_t length, char next) {
  const bool is_angle = last == '<' || last == '>';
  if (length == 2) return is_angle && (next == last || next == '=');
  if (next == '=') return std::string_view("<>=!+-*/%&|^").find(last) != std::string_view::npos;
  if (next == last) return std::string_view("<>+-&|:#").find(last) != std::string_view::npos;
  return last == '-' && next == '>';
}

// Whether a token that starts with a character of this class surely ends before `next`, which is not part of its word.
// A splice may continue any token, and a quote may make a name the prefix of a literal.
constexpr bool ends_before(CharacterClass first, char next) {
  if (first == CharacterClass::bracket) return next != '\\';
  if (first < CharacterClass::sign || class_of(next) == CharacterClass::other) return false;
  return first == CharacterClass::letter || (class_of(next) != CharacterClass::sign && !is_digit(next));
}

bool is_raw_string(const Token& token) {
  return token.kind == TokenKind::string && token.text.substr(0, token.text.find('"')).ends_with('R');
}

}  // namespace

std::string Token::spelling() const {
  if (!spliced) return std::string(text);

  std::string joined;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t after_blanks = text[at] == '\\' ? text.find_first_not_of(" \t", at + 1) : std::string_view::npos;
    if (after_blanks == std::string_view::npos || !is_line_break(text[after_blanks])) {
      joined += text[at];
    } else {
      at = text.substr(after_blanks).starts_with("\r\n") ? after_blanks + 1 : after_blanks;
    }
  }
  return joined;
}

bool Token::is_spelt(std::string_view word) const { return spelling() == word; }

std::string Token::content() const {
  const std::string whole = spelling();
  const std::size_t opening = whole.find_first_of("\"'<");
  if (opening == std::string::npos) return {};

  std::string_view inside = std::string_view(whole).substr(opening + 1);
  if (inside.ends_with(whole[opening] == '<' ? '>' : whole[opening])) inside.remove_suffix(1);

  const bool is_raw = opening > 0 && whole[opening - 1] == 'R';
  if (is_raw && contains(inside, "(")) {
    const std::size_t fence = inside.find('(') + 1;
    inside = inside.substr(fence, inside.size() - std::min(inside.size(), 2 * fence));
  }
  return std::string(inside);
}

Lexer::Lexer(std::string_view text) : text_(text), at_(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0) {
  skip_splices();
}

// Most tokens are a word or a sign of one character, with only white space before them and outside any directive. This
// hands one of those to `take` without the general steps, and returns false for anything else.
template <class Take>
bool Lexer::read_plain_token(Take take) {
  if (in_directive_) return false;

  const std::string_view text = text_;
  std::size_t start = at_;
  std::size_t line = line_;
  for (; start + 1 < text.size() && class_of(text[start]) == CharacterClass::space; ++start) {
    if (text[start] == '\n' || (text[start] == '\r' && text[start + 1] != '\n')) ++line;
  }
  if (start >= text.size()) return false;

  const CharacterClass first = class_of(text[start]);
  std::size_t end = start + 1;
  TokenKind kind = TokenKind::punctuator;
  if (is_word_character(text[start])) {
    kind = first == CharacterClass::digit ? TokenKind::number : TokenKind::identifier;
    while (end < text.size() && is_word_character(text[end])) ++end;
  }
  if (end == text.size() || !ends_before(first, text[end])) return false;

  take(kind, std::string_view(text.data() + start, end - start), start, line);
  at_ = end;
  line_ = line;
  starts_line_ = false;
  return true;
}

Token Lexer::next() {
  Token token;
  if (!read_plain_token([&](auto... fields) { token = {fields...}; })) read_any_token(token);
  return token;
}

void Lexer::append_rest(std::vector<Token>& tokens) {
  do {
    while (read_plain_token([&](auto... fields) { tokens.push_back({fields...}); })) {
    }
    read_any_token(tokens.emplace_back());
  } while (tokens.back().kind != TokenKind::end);
  tokens.pop_back();
}

void Lexer::read_any_token(Token& token) {
  const bool has_token = skip_blanks_and_comments();
  token.offset = token_end_ = at_;
  token.line = line_;
  if (has_token) {
    token.kind = read_token();
    starts_line_ = false;
  } else {
    token.kind = in_directive_ ? TokenKind::end_of_directive : TokenKind::end;
    in_directive_ = false;
    expecting_ = Expecting::anything;
  }

  token.text = std::string_view(text_.data() + token.offset, token_end_ - token.offset);
  token.spliced = line_ != token.line && !is_raw_string(token);
  if (in_directive_) expect_after(token);
}

// The length of the line break at this position, or 0.
std::size_t Lexer::line_break_at(std::size_t position) const {
  if (position >= text_.size() || !is_line_break(text_[position])) return 0;
  return text_.substr(position).starts_with("\r\n") ? 2 : 1;
}

// The length of the line splice at this position, or 0. Compilers allow blanks after its backslash.
std::size_t Lexer::splice_at(std::size_t position) const {
  if (position >= text_.size() || text_[position] != '\\') return 0;
  const std::size_t after_blanks = text_.find_first_not_of(" \t", position + 1);
  const std::size_t line_break = line_break_at(after_blanks);
  return line_break == 0 ? 0 : after_blanks + line_break - position;
}

char Lexer::following() const {
  std::size_t position = at_ + 1;
  while (const std::size_t length = splice_at(position)) position += length;
  return position < text_.size() ? text_[position] : '\0';
}

void Lexer::skip_splices() {
  while (const std::size_t length = splice_at(at_)) {
    at_ += length;
    ++line_;
  }
}

// Steps over one character. The lexer never rests on a splice, so that no other function has to know of them.
void Lexer::advance() {
  if (is_line_break(text_[at_])) {
    at_ += line_break_at(at_);
    ++line_;
  } else {
    ++at_;
  }
  token_end_ = at_;
  if (current() == '\\') skip_splices();
}

// Steps over a run of characters within a line, as advance() would one by one. `is_wanted` must refuse line breaks.
template <class Test>
void Lexer::advance_while(Test is_wanted) {
  while (at_ < text_.size() && is_wanted(text_[at_])) {
    std::size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != '\\' && is_wanted(text_[end])) ++end;
    token_end_ = at_ = end;
    if (current() == '\\') skip_splices();
  }
}

// Returns false at the end of the text, and at the end of a directive.
bool Lexer::skip_blanks_and_comments() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (is_blank(c)) {
      advance_while([](char next) { return is_blank(next); });
    } else if (is_line_break(c)) {
      if (in_directive_) return false;
      advance();
      starts_line_ = true;
    } else if (c == '/' && following() == '/') {
      skip_line_comment();
    } else if (c == '/' && following() == '*') {
      skip_block_comment();
    } else {
      return true;
    }
  }
  return false;
}

void Lexer::skip_line_comment() {
  advance_while([](char c) { return !is_line_break(c); });
}

void Lexer::skip_block_comment() {
  advance();
  advance();
  while (at_ < text_.size()) {
    advance_while([](char c) { return c != '*' && !is_line_break(c); });
    if (at_ == text_.size()) return;

    const bool is_star = text_[at_] == '*';
    advance();
    if (is_star && current() == '/') {
      advance();
      return;
    }
  }
}

TokenKind Lexer::read_token() {
  const char c = current();
  if (is_digit(c) || (c == '.' && is_digit(following()))) {
    read_number();
    return TokenKind::number;
  }
  if (is_word_character(c)) return read_word();

  if (expecting_ == Expecting::header_name && (c == '<' || c == '"')) {
    read_quoted(c == '<' ? '>' : '"', false);
    return TokenKind::header_name;
  }
  if (c == '"' || c == '\'') {
    read_quoted(c, true);
    return c == '"' ? TokenKind::string : TokenKind::character;
  }

  if (starts_line_ && (c == '#' || (c == '%' && following() == ':'))) {
    if (c == '%') advance();
    advance();
    in_directive_ = true;
    return TokenKind::directive;
  }
  read_punctuator();
  return TokenKind::punctuator;
}

// An identifier, or a literal that starts with a prefix such as `L` or `u8R`.
TokenKind Lexer::read_word() {
  const std::size_t start = at_;
  advance_while([](char c) { return is_word_character(c); });

  const char quote = current();
  if (quote != '"' && quote != '\'') return TokenKind::identifier;

  const std::string_view prefix = text_.substr(start, token_end_ - start);
  if (quote == '"' && is_among(prefix, {"R", "LR", "uR", "UR", "u8R"}) && read_raw_string()) return TokenKind::string;
  if (!is_among(prefix, {"L", "u", "U", "u8"})) return TokenKind::identifier;
  read_quoted(quote, true);
  return quote == '"' ? TokenKind::string : TokenKind::character;
}

// The apostrophes of 1'000'000 and the sign of 1e-3 belong to the number.
void Lexer::read_number() {
  for (char last = '\0';; advance()) {
    const char c = current();
    const bool is_exponent_sign = (c == '+' || c == '-') && (lower(last) == 'e' || lower(last) == 'p');
    const bool is_separator = c == '\'' && is_word_character(following());
    if (!is_word_character(c) && c != '.' && !is_exponent_sign && !is_separator) return;
    last = c;
  }
}

void Lexer::read_quoted(char closing, bool has_escapes) {
  advance();
  bool escaped = false;
  while (at_ < text_.size() && !is_line_break(text_[at_])) {
    const char c = text_[at_];
    advance();
    if (c == closing && !escaped) return;
    escaped = has_escapes && c == '\\' && !escaped;
  }
}

// Returns false, and reads nothing, if no delimiter follows the quote. Splices do not count inside a raw string.
bool Lexer::read_raw_string() {
  const std::string_view head = text_.substr(at_ + 1, longest_raw_delimiter + 1);
  const std::size_t length = head.find_first_of("() \t\r\n\\");
  if (length == std::string_view::npos || head[length] != '(') return false;

  const std::string closing = ")" + std::string(head.substr(0, length)) + "\"";
  const std::size_t found = text_.find(closing, at_ + length + 2);
  token_end_ = found == std::string_view::npos ? text_.size() : found + closing.size();
  for (; at_ < token_end_; ++at_) {
    if (line_break_at(at_) == 1) ++line_;
  }
  skip_splices();
  return true;
}

void Lexer::read_punctuator() {
  const char first = current();
  advance();
  if (first == '.' && current() == '.' && following() == '.') {
    advance();
    advance();
    return;
  }

  const char second = current();
  if (!continues_punctuator(first, 1, second)) return;
  advance();
  if (first == second && continues_punctuator(second, 2, current())) advance();
}

void Lexer::expect_after(const Token& token) {
  const Expecting before = expecting_;
  expecting_ = Expecting::anything;

  if (token.kind == TokenKind::directive) {
    expecting_ = Expecting::directive_name;
  } else if (before == Expecting::directive_name) {
    const bool names_file = token.is("include") || token.is("include_next") || token.is("import") || token.is("embed");
    if (names_file) expecting_ = Expecting::header_name;
  } else if (before == Expecting::parenthesis && token.is("(")) {
    expecting_ = Expecting::header_name;
  } else if (token.is("__has_include") || token.is("__has_include_next")) {
    expecting_ = Expecting::parenthesis;
  }
}

std::vector<Token> tokenize(std::string_view text) {
  constexpr std::size_t usual_bytes_per_token = 3;
  std::vector<Token> tokens;
  tokens.reserve(text.size() / usual_bytes_per_token);
  Lexer(text).append_rest(tokens);
  return tokens;
}

}  // namespace shim::sources
