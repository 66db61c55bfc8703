#include "sources/api_names.hpp"

#include <algorithm>
#include <array>

namespace shim::sources {
namespace {

// A call or a list of template arguments is followed for this many tokens at most, which keeps the time linear.
constexpr std::ptrdiff_t farthest_token = 400;

bool is_identifier(const Token& token) { return token.kind == TokenKind::identifier; }

// The structs that lost fields, and the type that tells the new calls for managed memory from the old.
constexpr auto telling_types =
    std::to_array<std::string_view>({"cudaDeviceProp", "cudaPointerAttributes", "cudaMemLocation", "CUmemLocation"});

// The first letters of every name that can make a landmark, as a trie. Nearly all names of a source leave it at once,
// which is much cheaper than a search of the table's families.
class NameStarts {
 public:
  NameStarts() : nodes_(1) {
    for (const std::string_view type : telling_types) add(type);
    for (const RemovedApi& api : all_removed_apis()) add(api.name.substr(0, api.name.find_first_of("?*:")));
  }

  bool has_start_of(std::string_view name) const {
    std::size_t node = 0;
    for (const char letter : name) {
      node = nodes_[node].next[column_of(letter)];
      if (node == 0 || nodes_[node].ends_start) break;
    }
    return nodes_[node].ends_start;
  }

 private:
  static constexpr std::size_t longest_start = 8;

  // Letters may share a column, which only lets more names pass.
  struct Node {
    std::array<std::uint16_t, 32> next{};
    bool ends_start = false;
  };
  static std::size_t column_of(char letter) { return static_cast<unsigned char>(letter) % 32; }

  void add(std::string_view start) {
    std::size_t node = 0;
    for (const char letter : start.substr(0, longest_start)) {
      if (nodes_[node].next[column_of(letter)] == 0) {
        nodes_[node].next[column_of(letter)] = static_cast<std::uint16_t>(nodes_.size());
        nodes_.emplace_back();
      }
      node = nodes_[node].next[column_of(letter)];
    }
    nodes_[node].ends_start = true;
  }

  std::vector<Node> nodes_;
};

Landmark variable_of_type(const TokenCursor& type) {
  std::ptrdiff_t at = 1;
  while (is_among(type[at].text, {"*", "&", ">", "const"})) ++at;
  return {.kind = Landmark::Kind::variable, .name = std::string(type[at].text), .text = type[0].spelling()};
}

// A name that follows another name is being declared, as in `float saturate(float x)`.
bool is_being_declared(const TokenCursor& name) {
  const bool follows_keyword = is_among(name[-1].text, {"return", "else", "do", "case", "throw", "new", "using"});
  return is_identifier(name[-1]) && !follows_keyword;
}

// A return type may also end in a sign, as in `Vec<T> saturate(Vec<T> v) {`. Then what follows tells it from a call.
bool declares_function(const TokenCursor& name) {
  if (!is_among(name[-1].text, {">", ">>", "&", "*"}) || !name[1].is("(")) return false;
  if (is_identifier(name[2]) && is_identifier(name[3])) return true;

  int depth = 0;
  for (std::ptrdiff_t at = 1; at < farthest_token; ++at) {
    if (name[at].is("(")) ++depth;
    if (name[at].is(")") && --depth == 0) return is_among(name[at + 1].text, {"{", "const", "noexcept"});
  }
  return false;
}

// A project that loads the driver at run time declares `Create* cuCtxCreate;` or `CUresult (*cuCtxCreate)(...)`.
bool declares_function_pointer(const TokenCursor& name, const RemovedApi& api) {
  if ((api.kind != ApiKind::function && api.kind != ApiKind::signature) || !name[-1].is("*")) return false;
  return is_among(name[1].text, {";", "=", ","}) || (name[1].is(")") && name[2].is("("));
}

bool declares_enumerator(const TokenCursor& name, CodeContext context) {
  return context.in_enum && (name[-1].is("{") || name[-1].is(",") || name[-1].kind == TokenKind::end_of_directive);
}

bool declares_type(const TokenCursor& name) {
  const bool has_body = is_among(name[1].text, {"{", ":"}) || name[-2].is(">");
  return is_among(name[-1].text, {"struct", "class", "enum", "union"}) && has_body;
}

// This tells `texture<float, 2> image` from `texture < count`.
bool has_template_arguments(const TokenCursor& name) {
  if (!name[1].is("<")) return false;
  for (std::ptrdiff_t at = 2; at < farthest_token; ++at) {
    const Token& token = name[at];
    if (token.is(">") || token.is(">>")) return true;
    const bool is_word = is_identifier(token) || token.kind == TokenKind::number;
    if (!is_word && !is_among(token.text, {",", "::", "<", "##"})) break;
  }
  return false;
}

// The last name of the expression before a `.` or `->`, so `all[i].clockRate` gives `all`.
std::string object_of(const TokenCursor& field) {
  int depth = 0;
  for (std::ptrdiff_t at = -2; at > -farthest_token; --at) {
    if (is_among(field[at].text, {")", "]"})) ++depth;
    if (depth == 0) return field[at].spelling();
    if (is_among(field[at].text, {"(", "["})) --depth;
  }
  return {};
}

// Whether a call has the arguments that its function took before the change.
bool has_old_arguments(const TokenCursor& name, const RemovedApi& api) {
  int count = 1;
  int depth = 1;
  bool has_failure_index = false;
  for (std::ptrdiff_t at = 2; depth > 0 && at < farthest_token; ++at) {
    const std::string_view text = name[at].text;
    if (text == "__VA_ARGS__") return false;
    if (is_among(text, {"(", "[", "{"})) ++depth;
    if (is_among(text, {")", "]", "}"})) --depth;
    if (text == "," && depth == 1) ++count;
    has_failure_index = has_failure_index || contains(lower(text), "fail");
  }

  // The count does not tell a device's number from a location, so the whole compile decides for managed memory.
  if (api.group == ApiGroup::managed_memory) return true;
  if (api.group == ApiGroup::batched_copies) return has_failure_index;
  return api.fewest_arguments == 0 ? count == api.old_arguments : count < api.fewest_arguments;
}

// In the body of a macro, `#name` is a string too. Elsewhere a single name may be a macro for one.
bool may_have_string_as_symbol(const TokenCursor& name, const RemovedApi& api, CodeContext context) {
  const std::span<const Token> symbol = symbol_of_call(name, api);
  if (symbol.empty()) return false;
  if (string_in(symbol)) return true;
  return context.in_macro_body ? symbol.front().is("#") : symbol.size() == 1;
}

bool is_use_of(const RemovedApi& api, const TokenCursor& name, CodeContext context) {
  const bool is_member = name[-1].is(".") || name[-1].is("->");
  if (api.kind == ApiKind::field || is_member) return api.kind == ApiKind::field && is_member;

  // Cooperative groups are reached through a namespace of the user's choice. Any other scope is the project's own.
  const bool has_scope = name[-1].is("::") && is_identifier(name[-2]) && !name[-2].is("return");
  if (has_scope && api.group != ApiGroup::cooperative_groups) return false;

  switch (api.kind) {
    case ApiKind::device_function: return name[1].is("(");
    case ApiKind::device_call: return name[1].is("(") && context.in_device_function;
    case ApiKind::signature: return name[1].is("(") && has_old_arguments(name, api);
    case ApiKind::symbol_call: return may_have_string_as_symbol(name, api, context);
    case ApiKind::type_template: return has_template_arguments(name);
    case ApiKind::header:
    case ApiKind::ptx_instruction: return false;
    default: return true;
  }
}

Landmark landmark_for(Landmark::Kind kind, const Token& token, std::string name, const RemovedApi* api) {
  return {.kind = kind,
          .line = static_cast<std::uint32_t>(token.line),
          .offset = static_cast<std::uint32_t>(token.offset),
          .name = std::move(name),
          .api = api};
}

// Finds an instruction such as `shfl.up`, which lacks the `.sync` that it now needs.
std::optional<Landmark> landmark_in_assembly(const Token& string) {
  const std::string content = replace_all(replace_all(string.content(), "\\n", " "), "\\t", " ");
  for (const std::string_view word : split(content, " \t\r\n;{}")) {
    const auto parts = split(word, ".");
    const RemovedApi* api = parts.size() > 1 && parts[1] != "sync" ? find_removed_api(parts[0]) : nullptr;
    if (api != nullptr && api->kind == ApiKind::ptx_instruction) {
      return landmark_for(Landmark::Kind::use, string, std::string(parts[0]), api);
    }
  }
  return std::nullopt;
}

}  // namespace

const Token& TokenCursor::operator[](std::ptrdiff_t distance) const {
  static const Token none;
  const std::size_t index = at + static_cast<std::size_t>(distance);
  return index < tokens.size() ? tokens[index] : none;
}

bool may_make_landmark(const Token& name) {
  static const NameStarts starts;
  return name.spliced || starts.has_start_of(name.text);
}

std::optional<Landmark> landmark_at(const TokenCursor& cursor, CodeContext context) {
  const Token& token = cursor[0];
  if (token.kind == TokenKind::string) return context.in_assembly ? landmark_in_assembly(token) : std::nullopt;
  if (is_among(token.text, telling_types)) return variable_of_type(cursor);

  // The table spells a name such as `thrust::system::cuda::par` with all its namespaces.
  std::string name = token.spelling();
  const RemovedApi* api = find_removed_api(name);
  std::ptrdiff_t last = 0;
  while (api == nullptr && last < farthest_token && cursor[last + 1].is("::") && is_identifier(cursor[last + 2])) {
    last += 2;
    name += "::" + cursor[last].spelling();
    api = find_removed_api(name);
  }
  if (api == nullptr) return std::nullopt;

  if (declares_function(cursor) || declares_function_pointer(cursor, *api) || declares_enumerator(cursor, context)) {
    return landmark_for(Landmark::Kind::own_name, token, name, api);
  }

  const bool is_type = api->kind == ApiKind::type || api->kind == ApiKind::type_template;
  const bool may_be_declared = last == 0 && !context.starts_macro_body && api->kind != ApiKind::indirect_include;
  if (may_be_declared && (is_type ? declares_type(cursor) : is_being_declared(cursor))) {
    // A variable named `saturate` need not hide the function, but it may be a lambda or a member that is initialized.
    if (api->kind == ApiKind::device_function && !cursor[1].is("(")) {
      return landmark_for(Landmark::Kind::namesake, token, name, api);
    }
    const bool hides_api = is_type || api->kind == ApiKind::field || cursor[1].is("(");
    return hides_api ? std::optional(landmark_for(Landmark::Kind::own_name, token, name, api)) : std::nullopt;
  }
  if (!is_use_of(*api, cursor, context)) return std::nullopt;

  Landmark use = landmark_for(Landmark::Kind::use, token, std::move(name), api);
  if (api->kind == ApiKind::field) use.text = object_of(cursor);
  if (api->kind == ApiKind::symbol_call) {
    const std::span<const Token> symbol = symbol_of_call(cursor, *api);
    if (!string_in(symbol)) use.text = symbol.front().spelling();
  }
  return use;
}

std::span<const Token> symbol_of_call(const TokenCursor& name, const RemovedApi& api) {
  int argument = 0;
  int depth = name[1].is("(") ? 1 : 0;
  std::ptrdiff_t first = 2;
  for (std::ptrdiff_t at = first; depth > 0 && at < farthest_token; ++at) {
    const std::string_view text = name[at].text;
    if (is_among(text, {"(", "[", "{"})) ++depth;
    if (is_among(text, {")", "]", "}"})) --depth;

    const bool ends_argument = depth == 0 || (text == "," && depth == 1);
    if (!ends_argument) continue;
    if (argument++ == api.symbol_argument) return {&name[first], &name[at]};
    first = at + 1;
  }
  return {};
}

std::optional<std::string> string_in(std::span<const Token> argument) {
  std::optional<std::string> text;
  for (const Token& token : argument) {
    if (token.kind == TokenKind::string) {
      text = text.value_or("") + token.content();
    } else if (!is_among(token.text, {"(", ")", "const", "char", "void", "*"})) {
      return std::nullopt;
    }
  }
  return text;
}

std::optional<Landmark> landmark_in_namespace(const TokenCursor& cursor, std::string_view scope) {
  if (!is_identifier(cursor[0]) || is_among(cursor[-1].text, {"::", ".", "->"})) return std::nullopt;
  const std::string name = cursor[0].spelling();
  const RemovedApi* api = find_removed_api(std::string(scope) + "::" + name);
  if (api == nullptr) return std::nullopt;

  // In `public unary_function<A, B>`, the word before the name is no type.
  if (declares_type(cursor) || (is_being_declared(cursor) && !cursor[1].is("<"))) {
    return landmark_for(Landmark::Kind::own_name, cursor[0], name, api);
  }
  if (!has_template_arguments(cursor) && !cursor[1].is("(")) return std::nullopt;
  return landmark_for(Landmark::Kind::use, cursor[0], name, api);
}

std::optional<Landmark> landmark_in_condition(const TokenCursor& cursor) {
  const bool is_only_tested = cursor[-1].is("defined") || (cursor[-1].is("(") && cursor[-2].is("defined"));
  if (!is_identifier(cursor[0]) || is_only_tested || !may_make_landmark(cursor[0])) return std::nullopt;

  // Other removed macros count as 0 there, but nvcc defines this one as a string in order to stop the compile.
  const RemovedApi* api = find_removed_api(cursor[0].text);
  if (api == nullptr || api->group != ApiGroup::version_macro) return std::nullopt;
  return landmark_for(Landmark::Kind::use, cursor[0], cursor[0].spelling(), api);
}

}  // namespace shim::sources
