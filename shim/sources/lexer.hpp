// Splits C, C++ or CUDA text into preprocessing tokens. It expands no macro and follows no #if.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace shim::sources {

enum class TokenKind {
  end,  // The text has no more tokens.
  identifier,
  number,
  string,       // With its prefix and quotes. A raw string may span lines.
  character,    // With its prefix and quotes.
  header_name,  // `<name>` or `"name"`, where #include, #embed or __has_include expects one.
  punctuator,   // The longest that fits, so `>>` and CUDA's `<<<` and `>>>` are one token each.
  directive,    // The `#` that opens a directive. Its other tokens follow, up to `end_of_directive`.
  end_of_directive,
};

// One token, which points into the text that was given to the lexer.
struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;   // As it is written, with any line splice inside it.
  std::size_t offset = 0;  // In bytes from the start of the text.
  std::size_t line = 0;    // The first line is 1.
  bool spliced = false;    // A backslash and a line break stand inside it.

  // The text without line splices.
  std::string spelling() const;
  bool is(std::string_view word) const { return spliced ? is_spelt(word) : text == word; }
  bool is_spelt(std::string_view word) const;

  // What stands between the quotes or brackets of a literal or header name. Escapes stay as they are written.
  std::string content() const;
};

// Reads tokens one at a time, and skips comments. It accepts any bytes: as in gcc, a literal that is never closed ends
// with its line, so that prose under `#if 0` does no harm. Lines may end in LF, CR LF or CR.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  Token next();
  void append_rest(std::vector<Token>& tokens);  // All that are left, without the one of kind `end`.

 private:
  // How far the lexer has come towards a place where `<` opens a header name.
  enum class Expecting { anything, directive_name, parenthesis, header_name };

  char current() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  char following() const;
  std::size_t line_break_at(std::size_t position) const;
  std::size_t splice_at(std::size_t position) const;
  void skip_splices();
  void advance();
  template <class Test>
  void advance_while(Test is_wanted);

  bool skip_blanks_and_comments();
  void skip_line_comment();
  void skip_block_comment();

  template <class Take>
  bool read_plain_token(Take take);
  void read_any_token(Token& token);
  TokenKind read_token();
  TokenKind read_word();
  void read_number();
  void read_quoted(char closing, bool has_escapes);
  bool read_raw_string();
  void read_punctuator();
  void expect_after(const Token& token);

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t token_end_ = 0;  // Just past the last character read, before any splice that follows it.
  std::size_t line_ = 1;
  bool starts_line_ = true;
  bool in_directive_ = false;
  Expecting expecting_ = Expecting::anything;
};

// Every token of the text, without the one of kind `end`.
std::vector<Token> tokenize(std::string_view text);

}  // namespace shim::sources
