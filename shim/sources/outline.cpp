#include "sources/outline.hpp"

#include <array>
#include <set>
#include <utility>

#include "sources/api_names.hpp"

namespace shim::sources {
namespace {

// A macro with a longer body is unlikely to be tested by an #if, and is not worth its memory.
constexpr std::size_t most_tokens_in_value = 24;

// The names that mean something to the reader, apart from those of APIs.
enum class Keyword {
  none,
  starts_template,
  starts_enum,
  for_device,
  for_host,
  constant,
  assembly,
  pragma,
  thrust,
  cub
};

constexpr auto keywords = std::to_array<std::pair<std::string_view, Keyword>>({
    {"template", Keyword::starts_template},
    {"enum", Keyword::starts_enum},
    {"__global__", Keyword::for_device},
    {"__device__", Keyword::for_device},
    {"__host__", Keyword::for_host},
    {"__constant__", Keyword::constant},
    {"asm", Keyword::assembly},
    {"__asm", Keyword::assembly},
    {"__asm__", Keyword::assembly},
    {"__pragma", Keyword::pragma},
    {"thrust", Keyword::thrust},
    {"cub", Keyword::cub},
});

// For each first character, a bit for each length that a keyword has. This turns nearly all other names down.
constexpr std::array<std::uint32_t, 256> keyword_lengths = [] {
  std::array<std::uint32_t, 256> lengths{};
  for (const auto& row : keywords) lengths[static_cast<unsigned char>(row.first[0])] |= 1U << row.first.size();
  return lengths;
}();

Keyword keyword_of(std::string_view name) {
  if ((keyword_lengths[static_cast<unsigned char>(name[0])] >> name.size() % 32 & 1U) == 0) return Keyword::none;
  for (const auto& [word, keyword] : keywords) {
    if (name == word) return keyword;
  }
  return Keyword::none;
}

constexpr bool may_be_of_cuda(std::string_view name) {
  return name.size() > 1 && ((name[0] == 'c' && name[1] == 'u') || (name[0] == 'n' && name[1] == 'v'));
}

// What the words since the last `;` or `{` say of the body that may follow them.
struct DeclarationHead {
  bool is_template = false;
  bool is_enum = false;
  bool is_for_device = false;
  bool is_for_host = false;
};

// Walks the tokens of a file once, and keeps what an outline holds.
class OutlineReader {
 public:
  OutlineReader(std::string_view text, Landmarks landmarks)
      : tokens_(tokenize(text)), seeks_apis_(landmarks == Landmarks::kept) {}

  Outline read() {
    for (; here_.at < tokens_.size(); ++here_.at) {
      const Token& token = tokens_[here_.at];
      if (token.kind == TokenKind::directive) {
        read_directive();
      } else if (token.kind == TokenKind::end_of_directive) {
        leave_macro();
      } else {
        read_code(token);
      }
    }
    if (!seeks_apis_) outline_.landmarks.clear();
    outline_.landmarks.shrink_to_fit();
    return std::move(outline_);
  }

 private:
  using Kind = Landmark::Kind;

  // After `using namespace thrust`, any name may be one of the table's.
  bool may_be_api(const Token& name) const { return !open_namespaces_.empty() || may_make_landmark(name); }

  bool is_conditional() const { return open_conditions_ > (in_include_guard_ ? 1U : 0U); }
  Mention mention(std::string name) const { return {std::move(name), here_[0].line, is_conditional()}; }

  Landmark& add(Kind kind, std::string name = {}, std::string text = {}) {
    const auto line = static_cast<std::uint32_t>(here_[0].line);
    return outline_.landmarks.emplace_back(Landmark{kind, line, 0, std::move(name), std::move(text)});
  }

  std::ptrdiff_t directive_length() const {
    std::ptrdiff_t length = 0;
    while (here_[length].kind != TokenKind::end_of_directive && here_[length].kind != TokenKind::end) ++length;
    return length;
  }

  std::string text_of(std::ptrdiff_t first, std::ptrdiff_t end) const {
    std::string text;
    for (std::ptrdiff_t at = first; at < end; ++at) text += (at == first ? "" : " ") + here_[at].spelling();
    return text;
  }

  // Leaves the cursor on the directive's end, or just before the body of a macro, which is read as code.
  void read_directive() {
    const std::ptrdiff_t length = directive_length();
    const std::size_t end = here_.at + static_cast<std::size_t>(length);
    const std::string_view name = here_[1].text;

    if (name == "if") read_names_in_condition(length);
    if (name.starts_with("if") || name.starts_with("el")) read_condition(name, length);
    if (name == "elif") read_names_in_condition(length);
    if (name == "endif") close_condition();
    if (name == "undef") add(Kind::undefine, here_[2].spelling());
    if (name == "pragma" && here_[2].is("comment")) read_comment_pragma(4);
    if (here_[2].kind == TokenKind::header_name) read_include(here_[2]);
    here_.at = name == "define" && length > 2 ? enter_macro(length) - 1 : end;
  }

  void read_condition(std::string_view directive, std::ptrdiff_t length) {
    std::string condition = directive == "else" ? "1" : text_of(2, length);
    if (directive.ends_with("def")) condition.insert(0, directive.ends_with("ndef") ? "! defined " : "defined ");
    if (directive.starts_with("el")) {
      add(Kind::alternative, {}, std::move(condition));
      return;
    }

    const std::string next_macro = here_[length + 2].is("define") ? here_[length + 3].spelling() : "";
    const bool is_guard = condition == "! defined " + next_macro || condition == "! defined ( " + next_macro + " )";
    if (open_conditions_++ == 0) in_include_guard_ = is_guard;
    add(is_guard ? Kind::guard : Kind::opening, is_guard ? next_macro : "", std::move(condition));
  }

  void read_names_in_condition(std::ptrdiff_t length) {
    for (std::size_t at = 2; at < static_cast<std::size_t>(length); ++at) {
      if (auto use = landmark_in_condition({tokens_, here_.at + at})) outline_.landmarks.push_back(std::move(*use));
    }
  }

  void close_condition() {
    if (open_conditions_ == 0) return;
    if (--open_conditions_ == 0) in_include_guard_ = false;

    // A condition with nothing of interest under it need never be evaluated.
    std::vector<Landmark>& landmarks = outline_.landmarks;
    while (landmarks.back().kind == Kind::alternative) landmarks.pop_back();
    if (landmarks.back().kind == Kind::opening) {
      landmarks.pop_back();
    } else {
      add(Kind::closing);
    }
  }

  void read_include(const Token& header) {
    const std::string name = header.content();
    outline_.includes.push_back(mention(name));
    note_cu_file(header);

    const RemovedApi* api = find_removed_api(name);
    Landmark& include = add(Kind::include, name);
    include.offset = static_cast<std::uint32_t>(header.offset + 1);
    include.api = api != nullptr && api->kind == ApiKind::header ? api : nullptr;
  }

  // Returns the place of its body.
  std::size_t enter_macro(std::ptrdiff_t length) {
    const Token& name = here_[2];
    const bool has_parameters = here_[3].is("(") && here_[3].offset == name.offset + name.text.size();
    std::ptrdiff_t body = 3;
    while (has_parameters && body < length && !here_[body - 1].is(")")) ++body;

    const bool is_simple = !has_parameters && static_cast<std::size_t>(length - body) <= most_tokens_in_value;
    add(Kind::define, name.spelling(), is_simple ? text_of(body, length) : "?");

    outside_macro_ = std::exchange(context_, {});
    macro_ = name.text;
    macro_body_ = here_.at + static_cast<std::size_t>(body);
    return macro_body_;
  }

  void leave_macro() {
    macro_ = {};
    context_ = outside_macro_;
  }

  // Reads `lib, "cublas.lib")` or `linker, "/DEFAULTLIB:cublas.lib")`, which starts at that distance.
  void read_comment_pragma(std::ptrdiff_t at) {
    const Token& value = here_[at + 2];
    const bool is_literal = value.kind == TokenKind::string && here_[at + 3].is(")");
    const std::string text = is_literal ? value.content() : "?";
    if (here_[at].is("lib")) outline_.libraries.push_back(mention(text));
    if (!here_[at].is("linker")) return;

    constexpr std::string_view option = "DEFAULTLIB:";
    for (const std::string_view word : split(text, " \"")) {
      if (!starts_with_ignoring_case(word.substr(1), option)) continue;
      outline_.libraries.push_back(mention(std::string(word.substr(1 + option.size()))));
    }
  }

  // Keeps track of whether the cursor is in the body of a template, an enum, or a function that runs only on the GPU.
  void follow_scopes(char sign) {
    switch (sign) {
      case '{': return open_brace();
      case '}': return close_brace();
      case ';': head_ = {}; return;
      case '(':
      case ')':
      case '=': head_.is_enum = false; return;  // A function may merely return or take an enum.
      default: return;
    }
  }

  void note_in_head(Keyword keyword) {
    head_.is_template |= keyword == Keyword::starts_template;
    head_.is_enum |= keyword == Keyword::starts_enum;
    if (context_.in_device_function) return;

    head_.is_for_device |= keyword == Keyword::for_device;
    head_.is_for_host |= keyword == Keyword::for_host;
  }

  void open_brace() {
    if (context_.in_device_function) {
      ++device_braces_;
    } else {
      context_.in_device_function = head_.is_for_device && !head_.is_for_host;
      device_braces_ = 1;
    }
    if (template_braces_ > 0 || head_.is_template) ++template_braces_;
    context_.in_enum = head_.is_enum;
    head_ = {};
  }

  void close_brace() {
    if (context_.in_device_function) context_.in_device_function = --device_braces_ > 0;
    if (template_braces_ > 0) --template_braces_;
    context_.in_enum = false;
  }

  // The body of a macro opens and closes no scope at the place where it is defined.
  void read_code(const Token& token) {
    if (token.kind == TokenKind::punctuator) {
      const char sign = token.text[0];
      if (macro_.empty() && token.text.size() == 1) follow_scopes(sign);
      if (sign == ';') context_.in_assembly = false;
      if (sign == '<') outline_.has_device_code |= token.is("<<<") || (token.is("<<") && here_[1].is("<"));
    } else if (token.kind == TokenKind::string) {
      note_cu_file(token);
      note_landmark();
    } else if (token.kind == TokenKind::identifier) {
      if (const Keyword keyword = keyword_of(token.text); keyword != Keyword::none) note_keyword(keyword);
      if (may_be_of_cuda(token.text)) note_call(token);
      if (seeks_apis_ && may_be_api(token)) note_landmark();
    }
  }

  void note_landmark() {
    context_.in_macro_body = !macro_.empty();
    context_.starts_macro_body = context_.in_macro_body && here_.at == macro_body_;
    std::optional<Landmark> landmark = landmark_at(here_, context_);
    for (const std::string_view scope : open_namespaces_) {
      if (!landmark) landmark = landmark_in_namespace(here_, scope);
    }
    if (!landmark) return;
    if (!macro_.empty() && landmark->kind == Kind::use) {
      landmark->kind = Kind::macro_use;
      landmark->text = macro_;
    }
    landmark->is_in_template = template_braces_ > 0;
    outline_.landmarks.push_back(std::move(*landmark));
  }

  void note_keyword(Keyword keyword) {
    using enum Keyword;
    if (macro_.empty()) note_in_head(keyword);
    outline_.has_device_code |= keyword == for_device || keyword == constant || keyword == thrust;
    context_.in_assembly |= keyword == assembly;

    if (keyword == pragma && here_[1].is("(") && here_[2].is("comment")) read_comment_pragma(4);
    if ((keyword == thrust || keyword == cub) && here_[1].is(";") && here_[-1].is("namespace") &&
        here_[-2].is("using")) {
      open_namespaces_.insert(here_[0].text);
    }
  }

  void note_call(const Token& name) {
    if (macro_.empty() && here_[1].is("(") && called_.emplace(name.text, is_conditional()).second) {
      outline_.calls.push_back(mention(name.spelling()));
    }
  }

  void note_cu_file(const Token& token) {
    if (ends_with_ignoring_case(trim(token.text, "\">"), ".cu")) outline_.cu_files.push_back(token.content());
  }

  std::vector<Token> tokens_;
  bool seeks_apis_;
  TokenCursor here_{tokens_};
  Outline outline_;

  std::size_t open_conditions_ = 0;
  bool in_include_guard_ = false;
  std::string_view macro_;  // The macro whose body is being read.
  std::size_t macro_body_ = 0;
  CodeContext outside_macro_;
  std::set<std::pair<std::string_view, bool>> called_;

  std::set<std::string_view> open_namespaces_;  // Those of the toolkit that a `using namespace` has named.

  CodeContext context_;
  DeclarationHead head_;
  int device_braces_ = 0;
  int template_braces_ = 0;
};

}  // namespace

Outline outline_of(std::string_view text, Landmarks landmarks) { return OutlineReader(text, landmarks).read(); }

}  // namespace shim::sources
