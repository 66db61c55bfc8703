#include "run/host_includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "logs/pattern.hpp"
#include "run/host_compile.hpp"
#include "text/error.hpp"
#include "text/words.hpp"
#include "toolkit/declaring_headers.hpp"

namespace shim::run {
namespace {

constexpr std::size_t most_headers = 8;

// The name that an error of gcc or clang misses, with its namespace. It may be empty.
std::string undeclared_name_in(std::string_view line) {
  if (!contains(line, "error: ")) return "";

  static const logs::Pattern gcc_member(R"('(\w+)' (?:is not a member of|in namespace) '(std|thrust)\b)");
  static const logs::Pattern clang_member(R"(named '(\w+)' in namespace '(std|thrust)\b)");
  for (const logs::Pattern* pattern : {&gcc_member, &clang_member}) {
    if (const auto groups = pattern->find(line)) return fmt::format("{}::{}", (*groups)[2], (*groups)[1]);
  }

  static const logs::Pattern gcc_name(R"('(\w+)' (?:was not declared|has not been declared|undeclared|does not name))");
  static const logs::Pattern other_name(R"((?:undeclared identifier|unknown type name|no template named) '(\w+)')");
  const std::string_view name = gcc_name.capture(line);
  return std::string(name.empty() ? other_name.capture(line) : name);
}

// Whether the project may declare a missed name itself, where a template cannot see it. A header's function of that
// name, such as `close`, would then be called in its place.
bool may_hide_own_name(std::string_view errors) {
  return contains_any(errors, {"dependent base", "later in the translation unit", "depend on a template parameter",
                               "explicit qualification required", "neither visible in the template definition"});
}

// The header for the first name that has one. Later errors often follow from that one.
std::string header_missed_in(std::string_view errors) {
  if (may_hide_own_name(errors)) return "";

  for (const std::string_view line : split(errors, "\n")) {
    const std::string name = undeclared_name_in(line);
    if (const DeclaringHeader* row = header_declaring(name)) {
      // C has no <cstdio>, and <stdio.h> gives C++ the same names without `std::`.
      const bool takes_c_header = !contains(name, "::") && !row->header.ends_with(".h");
      return takes_c_header ? fmt::format("{}.h", row->header.substr(1)) : std::string(row->header);
    }

    // Old code often says `using namespace std`.
    if (const DeclaringHeader* row = header_declaring("std::" + name)) return std::string(row->header);
  }
  return "";
}

// The headers with which the file has no error left. There are none if it has another fault too.
Words missing_headers(const platform::Launch& compiler) {
  Words headers;
  while (headers.size() <= most_headers) {
    const platform::Captured checked = ask_compiler(with_headers(compiler, headers), {"-fsyntax-only"});
    if (checked.exit.succeeded()) return headers;

    const std::string header = header_missed_in(checked.errors);
    if (header.empty() || checked.exit.interrupted || is_among(header, headers)) break;
    headers.push_back(header);
  }
  return {};
}

std::set<std::string> macros_of(const platform::Launch& compiler) {
  const platform::Captured listed = ask_compiler(compiler, {"-E", "-dM"});
  if (!listed.exit.succeeded()) throw Error("the compiler does not list its macros");

  std::set<std::string> macros;
  for (const std::string_view line : split(listed.output, "\n")) macros.emplace(trim(line));
  return macros;
}

// A forced header comes before the file's first line, and so before a macro such as _FILE_OFFSET_BITS with which the
// file configures the C or C++ library. The library's own macros then come out differently, which shows here.
bool keeps_every_macro(const platform::Launch& compiler, const Words& headers) {
  const std::set<std::string> before = macros_of(compiler);

  // NDEBUG leaves no such trace, since `assert` is the only macro that depends on it.
  const auto is_ndebug = [](const std::string& macro) { return macro.starts_with("#define NDEBUG"); };
  const bool adds_assert = is_among("assert.h", headers) || is_among("cassert", headers);
  if (adds_assert && std::ranges::any_of(before, is_ndebug)) return false;

  return std::ranges::includes(macros_of(with_headers(compiler, headers)), before);
}

}  // namespace

platform::Launch with_headers(platform::Launch compiler, const Words& headers) {
  for (const std::string& header : headers) append(compiler.arguments, Words{"-include", header});
  return compiler;
}

Words headers_to_add(const platform::Launch& compiler) {
  Words headers = missing_headers(compiler);
  return !headers.empty() && keeps_every_macro(compiler, headers) ? headers : Words();
}

}  // namespace shim::run
