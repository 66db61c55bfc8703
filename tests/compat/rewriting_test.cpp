// The rewriting of preprocessed text, and the search for code that counts on lockstep.
#include "compat/rewriting.hpp"

#include <catch2/catch_test_macros.hpp>

#include "compat/lockstep.hpp"
#include "text/strings.hpp"

namespace shim::test {
namespace {

std::string with_masks(std::string_view text) {
  return replace_all(compat::add_masks_to_ptx(text), "nvcc_shim_mask", "m");
}

std::string unquoted(std::string_view call) {
  const std::string declarations = "__attribute__((constant)) float c[4], d_sum; ";
  return compat::unquote_symbols(declarations + std::string(call)).substr(declarations.size());
}

std::size_t exchange_in(std::string_view body) {
  return compat::first_unsynchronized_exchange("__device__ void f(int t) {\n" + std::string(body) + "}").value_or(0);
}

}  // namespace

TEST_CASE("a shuffle or vote of inline PTX gets the mask of the active threads") {
  CHECK(with_masks(R"(asm("shfl.up.b32 %0|p, %1, 1, 0;" : "=r"(a));)") ==
        R"(asm("{ .reg .b32 m;  activemask.b32 m; shfl.sync.up.b32 %0|p, %1, 1, 0, m; }" : "=r"(a));)");
  CHECK(
      with_masks(R"(__asm__ volatile ("mov.b32 a, 0;\n\t@!p vote.any.pred q, r;");)") ==
      R"(__asm__ volatile ("mov.b32 a, 0;\n\t{ .reg .b32 m; @!p activemask.b32 m; @!p vote.sync.any.pred q, r, m; }");)");
  CHECK(with_masks("asm(R\"(// shfl.up a;\nshfl.idx.b32 a, b, 0, 31;)\");") ==
        "asm(R\"(// shfl.up a;\n{ .reg .b32 m;  activemask.b32 m; shfl.sync.idx.b32 a, b, 0, 31, m; })\");");
}

TEST_CASE("an instruction may be split over literals and line markers, and keeps its lines") {
  CHECK(
      with_masks("asm(\"shfl\" \".\"\n# 7 \"k.cu\"\n\"down.b32 a, b, 1, 31\" \";\");") ==
      "asm(\"{ .reg .b32 m;  activemask.b32 m; shfl\" \".sync.\"\n# 7 \"k.cu\"\n\"down.b32 a, b, 1, 31\" \", m; }\");");
}

TEST_CASE("other text is not rewritten") {
  for (const std::string_view text :
       {R"(asm("shfl.sync.up.b32 a, b, 1, 0, -1;");)", R"(puts("vote.any.pred q, r;");)",
        R"(asm("mov.b32 a, b;" : "=r"(f("shfl.up a;")));)", "asm(\"shfl.up", "asm(\"", "asm"}) {
    CHECK(with_masks(text) == text);
  }
}

TEST_CASE("a string that names a symbol becomes the global variable") {
  CHECK(unquoted(R"(cudaMemcpyToSymbol("c", c, 4);)") == "cudaMemcpyToSymbol(*(const char*)&::c, c, 4);");
  CHECK(unquoted(R"(cudaGetSymbolSize(f(a, "b"), (char*)("c"));)") ==
        R"(cudaGetSymbolSize(f(a, "b"), *(const char*)&::c);)");
  CHECK(unquoted("cudaMemcpyFromSymbol_ptds\n# 7 \"k.cu\"\n(to, \"d_\"\n\"sum\", 4);") ==
        "cudaMemcpyFromSymbol_ptds\n# 7 \"k.cu\"\n(to, *(const char*)&::d_sum\n, 4);");
}

TEST_CASE("a string that is not the symbol stays") {
  for (const std::string_view text :
       {R"(cudaMemcpyToSymbol(greeting, "c", 2);)", R"(own.cudaMemcpyToSymbol("c", c, 4);)",
        R"(cudaGetSymbolSize(&size); puts(a, "c");)", R"(log(cudaMemcpyToSymbol, "c");)",
        R"(cudaMemcpyToSymbol(find("c"), c, 4);)", R"(cudaMemcpyToSymbol("c")"}) {
    CHECK(unquoted(text) == text);
  }
}

TEST_CASE("a string becomes only a variable that is global, on the device and already declared") {
  const std::pair<const char*, bool> cases[] = {
      {"__declspec(__constant__) int v;", true},
      {"static __attribute__((device)) int a[2] = {1, 2}, *v = 0;", true},
      {"extern \"C\" { namespace { __attribute__((managed)) S<int> v[f(2)]; } }", true},
      {"int v;", false},
      {"__attribute__((device)) int a; int v;", false},
      {"__attribute__((device)) void f(int v, int w) { int v; } int v;", false},
      {"struct S { __attribute__((device)) S(); }; int v;", false},
      {"namespace app { __attribute__((constant)) int v; }", false},
  };
  for (const auto& [declaration, is_replaced] : cases) {
    INFO(declaration);
    const std::string text = declaration + std::string(R"( void f() { cudaMemcpyToSymbol("v", p, 4); } )");
    CHECK(contains(compat::unquote_symbols(text + "__attribute__((device)) int v;"), "&::v") == is_replaced);
  }
}

TEST_CASE("an extern texture and its definition become one variable") {
  CHECK(
      compat::join_extern_references(
          "; static texture< float, 1>  t; \nvoid f() { g(t); }\nstatic texture< float, 1>  t(1); ") ==
      "; namespace { extern texture< float, 1>  t; } \nvoid f() { g(t); }\nnamespace {  texture< float, 1>  t(1); } ");

  const std::string_view apart = "; static texture< int>  t; namespace a { static texture< int>  t; } static texture<";
  CHECK(compat::join_extern_references(apart) == apart);
}

TEST_CASE("an exchange through volatile memory is found unless a barrier follows it") {
  CHECK(exchange_in("volatile float* v = s;\nv[t] += v[t + 16];\nv[t] += v[t + 8];") == 3);
  CHECK(exchange_in("__shared__ volatile int v[64];\nfor (int i = 1; i < 32; i *= 2) v[t] = sum = sum + v[t - i];") ==
        3);
  CHECK(compat::first_unsynchronized_exchange("__global__ void k(volatile int* v) { v[t] += v[t + 1]; }") == 1U);

  CHECK(exchange_in("volatile float* v = s;\nv[t] += v[t + 16];\n__syncwarp();") == 0);
  CHECK(exchange_in("volatile float* v = s;\nif (t < 16) { v[t] += v[t + 16]; }\ncg::sync(tile);") == 0);
  CHECK(exchange_in("volatile float* v = s;\nv[t] = v[t] + 1;") == 0);
  CHECK(exchange_in("volatile int flag = 0;\ns[t] += s[t + 16];") == 0);
}

}  // namespace shim::test
