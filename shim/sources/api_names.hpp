// Tells from the tokens around a name whether it is a removed API, or something of the project's own.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sources/lexer.hpp"
#include "sources/outline.hpp"

namespace shim::sources {

// One of a file's tokens, from which its neighbours can be reached.
struct TokenCursor {
  const std::vector<Token>& tokens;
  std::size_t at = 0;

  // The token at this distance. Past either end of the file it is one of kind `end`.
  const Token& operator[](std::ptrdiff_t distance) const;
};

// What the reader knows of the place where a token stands.
struct CodeContext {
  bool in_device_function = false;
  bool in_assembly = false;
  bool in_enum = false;  // It is the body of an enum.
  bool in_macro_body = false;
  bool starts_macro_body = false;
};

// A quick test, which every identifier passes for which `landmark_at` finds something.
bool may_make_landmark(const Token& name);

// The landmark that an identifier or a string makes, if it makes one.
std::optional<Landmark> landmark_at(const TokenCursor& cursor, CodeContext context);

// For a call of a `symbol_call`, the tokens of its symbol argument. It is empty if the name is not called.
std::span<const Token> symbol_of_call(const TokenCursor& name, const RemovedApi& api);

// The text of an argument that consists of string literals, perhaps in parentheses or cast to another pointer.
std::optional<std::string> string_in(std::span<const Token> argument);

// The landmark for a name that stands alone after `using namespace scope`.
std::optional<Landmark> landmark_in_namespace(const TokenCursor& cursor, std::string_view scope);

// The use that a name in the condition of an #if makes, if it is that of a removed macro.
std::optional<Landmark> landmark_in_condition(const TokenCursor& cursor);

}  // namespace shim::sources
