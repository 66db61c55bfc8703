// Replaces the string that names a device variable in a call by that variable.
#include <set>
#include <vector>

#include "compat/rewriting.hpp"
#include "sources/api_names.hpp"

namespace shim::compat {
namespace {

using sources::Token;
using sources::TokenKind;

// The preprocessor may put a line marker between any two tokens of a call.
std::vector<Token> tokens_of_code(std::string_view text) {
  std::vector<Token> tokens;
  sources::Lexer lexer(text);
  bool in_directive = false;
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
    in_directive = in_directive || token.kind == TokenKind::directive;
    if (!in_directive) tokens.push_back(token);
    in_directive = in_directive && token.kind != TokenKind::end_of_directive;
  }
  return tokens;
}

const RemovedApi* symbol_call_at(const sources::TokenCursor& name) {
  if (!name[0].text.starts_with("cuda") || name[-1].is(".") || name[-1].is("->")) return nullptr;

  // With a default stream for each thread, the toolkit's macros have added `_ptds` or `_ptsz`.
  const RemovedApi* const api = find_removed_api(name[0].text.substr(0, name[0].text.rfind("_pt")));
  return api != nullptr && api->kind == ApiKind::symbol_call ? api : nullptr;
}

// Follows preprocessed text, and learns which global variables it has declared on the device so far.
class DeviceVariables {
 public:
  bool has(std::string_view name) const { return names_.contains(name); }

  void read(const sources::TokenCursor& here) {
    const Token& token = here[0];
    if (token.is("{") || token.is("(") || token.is("[")) {
      hides_names_.push_back(!is_global() || !opens_global_block(here));
    } else if (token.is("}") || token.is(")") || token.is("]")) {
      close_bracket(here);
    } else if (is_memory_space(here)) {
      is_on_device_ = true;
    } else if (is_global()) {
      read_declaration(here);
    }
  }

 private:
  bool is_global() const { return hides_names_.empty() || !hides_names_.back(); }

  // The names inside `extern "C" {` and an unnamed namespace can be reached as global ones.
  static bool opens_global_block(const sources::TokenCursor& here) {
    return here[0].is("{") && (here[-1].is("namespace") || here[-2].is("extern"));
  }

  // gcc has `__attribute__((constant))` by now, and cl.exe `__declspec(__constant__)`.
  static bool is_memory_space(const sources::TokenCursor& here) {
    const bool is_attribute = here[-3].is("__attribute__") || here[-2].is("__declspec");
    return is_attribute && is_among(trim(here[0].text, "_"), {"constant", "device", "managed"});
  }

  // A body ends a declaration without a semicolon, while a comma follows the braces of one variable's initializer.
  void close_bracket(const sources::TokenCursor& here) {
    if (!hides_names_.empty()) hides_names_.pop_back();
    if (is_global() && here[0].is("}") && !here[1].is(",")) is_on_device_ = false;
  }

  void read_declaration(const sources::TokenCursor& here) {
    const Token& token = here[0];
    if (token.is(";")) is_on_device_ = false;

    const bool is_declared = is_among(here[1].text, {"[", ";", ",", "=", "__attribute__"}) && !here[-1].is("::");
    if (is_on_device_ && is_declared && token.kind == TokenKind::identifier) names_.insert(token.text);
  }

  std::vector<bool> hides_names_;  // It has an entry for each open bracket.
  bool is_on_device_ = false;      // The declaration that is being read has named a memory space of the device.
  std::set<std::string_view> names_;
};

}  // namespace

std::string unquote_symbols(std::string_view text) {
  const std::vector<Token> tokens = tokens_of_code(text);
  DeviceVariables variables;
  std::string rewritten;
  std::size_t copied = 0;
  for (sources::TokenCursor here{tokens}; here.at < tokens.size(); ++here.at) {
    variables.read(here);
    const RemovedApi* const api = symbol_call_at(here);
    if (api == nullptr) continue;

    const std::span<const Token> symbol = sources::symbol_of_call(here, *api);
    const std::optional<std::string> name = sources::string_in(symbol);
    if (!name || !variables.has(*name) || symbol.front().offset < copied) continue;

    // The toolkit's templates take the address of any variable but a `const void*`, so each is passed as a char.
    // What stands between the tokens stays, so that every line keeps its number.
    for (const Token& token : symbol) {
      rewritten.append(text.substr(copied, token.offset - copied));
      if (&token == &symbol.front()) rewritten += "*(const char*)&::" + *name;
      copied = token.offset + token.text.size();
    }
  }
  return rewritten.append(text.substr(copied));
}

}  // namespace shim::compat
