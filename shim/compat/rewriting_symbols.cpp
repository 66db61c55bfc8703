// Replaces the string that names a device variable in a call by that variable.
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

}  // namespace

std::string unquote_symbols(std::string_view text) {
  const std::vector<Token> tokens = tokens_of_code(text);
  std::string rewritten;
  std::size_t copied = 0;
  for (sources::TokenCursor name{tokens}; name.at < tokens.size(); ++name.at) {
    const RemovedApi* const api = symbol_call_at(name);
    if (api == nullptr) continue;

    // A macro may have put the name together from several strings.
    const std::ptrdiff_t first = sources::distance_to_symbol(name, *api);
    std::ptrdiff_t end = first;
    std::string variable = "::";
    for (; name[end].kind == TokenKind::string; ++end) variable += name[end].content();
    if (end == first || name[first].offset < copied) continue;

    for (std::ptrdiff_t at = first; at < end; ++at) {
      rewritten.append(text.substr(copied, name[at].offset - copied)).append(at == first ? variable : "");
      copied = name[at].offset + name[at].text.size();
    }
  }
  return rewritten.append(text.substr(copied));
}

}  // namespace shim::compat
