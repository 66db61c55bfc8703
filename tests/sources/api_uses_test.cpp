// The finder of removed APIs, on small sources.
#include "sources/api_uses.hpp"

#include <fmt/core.h>

#include <catch2/catch_test_macros.hpp>

#include "support/sandbox.hpp"

namespace shim::sources {
namespace {

struct UsesFixture {
  test::Sandbox box;
  Compilation compilation{.cuda = {13, 0}};

  // Gives "NAME:LINE" for each use, with a `?` after one that is in doubt.
  std::string uses_in(std::string_view source) const {
    SourceTree tree;
    Words uses;
    for (const ApiUse& use : read_translation_unit(tree, box.write("k.cu", source), compilation).uses) {
      uses.push_back(fmt::format("{}:{}{}", use.name, use.line, use.doubt.empty() ? "" : "?"));
    }
    return join(uses, " ");
  }

  void check(std::initializer_list<std::pair<const char*, const char*>> cases) const {
    for (const auto& [source, wanted] : cases) {
      INFO(source);
      CHECK(uses_in(source) == wanted);
    }
  }
};

TEST_CASE_METHOD(UsesFixture, "a removed name counts only where it means the API") {
  check({
      {"void f() {\n cudaThreadSynchronize(); }", "cudaThreadSynchronize:2"},
      {"// cudaThreadExit()\n/* cudaThreadExit() */ puts(\"cudaThreadExit()\");", ""},
      {"cudaDeviceProp p[2]; int a = p[0].clockRate;", "clockRate:1"},
      {"cudaDeviceProp p; int clockRate = 0; use(clockRate);", ""},
      {"struct Own { int clockRate; } own; cudaDeviceProp p;\nown.clockRate =\np.clockRate;", "clockRate:3"},
      {"cudaDeviceProp first; auto& p = first; use(p.computeMode);", "computeMode:1?"},
      {"use(vulkan.memoryType);", ""},
      {"texture<float, 2> image;", "texture:1"},
      {"if (texture < count && a > b) own.texture<int>();", ""},
      {"float saturate(float x); float y = saturate(2);", ""},
      {"float y = saturate(2) + math::saturate(3);", "saturate:1"},
      {"cuCtxCreate(&c, f(1, 2), d);\ncuCtxCreate(&c, 0, 0, d);", "cuCtxCreate:1"},
      {"cudaMemcpyToSymbol(c, \"text\", 5);\ncudaMemcpyFromSymbol(f(a, b), \"c\", 4);", "cudaMemcpyFromSymbol:2"},
      {"#define NAME \"c\"\n#define VARIABLE c\ncudaGetSymbolSize(&n, NAME);\ncudaGetSymbolSize(&n, VARIABLE);",
       "cudaGetSymbolSize:3"},
      {"#define COPY(x) cudaMemcpyToSymbol(x, &x, 4)", ""},
      {"#define COPY(x) cudaMemcpyToSymbol(#x, &x, 4)", "cudaMemcpyToSymbol:1?"},
      {"cudaMemPrefetchAsync(p, n, device, stream);", "cudaMemPrefetchAsync:1"},
      {"cudaMemLocation at; cudaMemAdvise(p, n, advice, at);", ""},
      {"__global__ void k() { if (a) {}\ncudaDeviceSynchronize(); }\nvoid f() { cudaDeviceSynchronize(); }",
       "cudaDeviceSynchronize:2"},
      {"asm(\"{shfl.up.b32 r0|p, %1;}\");\nasm(\"shfl.sync.up.b32 r;\"); puts(\"vote.txt\");", "shfl:1?"},
      {"struct F : public thrust::unary_function<int, int> {};", "thrust::unary_function:1"},
      {"#include <cuda_texture_types.h>", "cuda_texture_types.h:1"},
      {"Create* cuCtxCreate;\nint e = cuCtxCreate(&c, 0, d);", ""},
      {"CUresult (*cuCtxCreate)(int, int, int);\nint e = cuCtxCreate(&c, 0, d);", ""},
      {"enum Own { A, CU_TARGET_COMPUTE_21 };\nint gpu = CU_TARGET_COMPUTE_21;", ""},
      {"enum Own f() { return CU_TARGET_COMPUTE_21; }", "CU_TARGET_COMPUTE_21:1"},
      {"using namespace thrust;\nstruct F : public unary_function<int, int> {};", "unary_function:2?"},
      {"using namespace cub;\nstruct Max {};\nreduce(Max(), own.Min(),\nSum());", "Sum:4?"},
      {"reduce(Sum());", ""},
      {"#define WAIT cudaThreadSynchronize()", "cudaThreadSynchronize:1?"},
      {"#define cudaThreadSynchronize cudaDeviceSynchronize\nint e = cudaThreadSynchronize();", ""},
  });
}

TEST_CASE_METHOD(UsesFixture, "conditions on the release, the GPU and known macros are honoured") {
  compilation.definitions = {"GPU", "LEVEL=2"};
  check({
      {"#if (CUDART_VERSION >= 9000)\n__shfl_sync(1);\n#else\n__shfl(1);\n#endif", ""},
      {"#if __CUDA_ARCH__ >= 300\n__shfl(1);\n#endif", "__shfl:2"},
      {"#if __CUDA_ARCH__ < 700\n__shfl(1);\n#endif", ""},
      {"#if defined(GPU) && LEVEL * 2 == 4\ncudaThreadExit();\n#endif", "cudaThreadExit:2"},
      {"#ifdef OTHER\n#else\ncudaThreadExit();\n#endif", "cudaThreadExit:3?"},
      {"#if OTHER && 0\ncudaThreadExit();\n#elif 1\n#else\ncudaThreadExit();\n#endif", ""},
      {"#define OLD (CUDA_VERSION < 12000)\n#if OLD\ncudaThreadExit();\n#endif", ""},
      {"#ifndef OLD\n#define OLD 0\n#endif\n#if OLD\ncudaThreadExit();\n#endif", ""},
      {"#if 0\n#define OLD\n#endif\n#ifdef OLD\ncudaThreadExit();\n#endif", ""},
      {"#if defined(__CUDACC_VER__) && __CUDACC_VER__ < 70500\n#endif", "__CUDACC_VER__:1"},
      {"#if __CUDACC_VER_MAJOR__ >= 9\n#elif __CUDACC_VER__ > 0\n#endif\n#if defined __CUDACC_VER__\n#endif", ""},
      {"#define A B\n#define B A\n#if A / 0\ncudaThreadExit();\n#endif\n#endif\n#else", "cudaThreadExit:4?"},
  });

  compilation = {.cuda = {12, 0}, .gpus = {52}};
  CHECK(uses_in("__shfl(1); cudaThreadExit();\ntexture<int> t;") == "texture:2");
}

TEST_CASE_METHOD(UsesFixture, "the project's own headers are followed") {
  box.write("include/old.h",
            "#ifndef OLD_H\n#define OLD_H\n#include \"old.h\"\n#if WAITS\ncudaThreadExit();\n#endif\n#endif");
  box.write("nvToolsExt.h", "");
  box.write("warp.h", "template <class T> T f(T x) { return __shfl(x); }\nint g() { return __shfl(1); }");
  CHECK(uses_in("#include \"warp.h\"") == "__shfl:1? __shfl:2");

  compilation.include_folders = {box.path("include")};
  CHECK(uses_in("#define WAITS 1\n#include <old.h>") == "cudaThreadExit:5");
  compilation.forced_headers = {"warp.h"};
  CHECK(uses_in("") == "__shfl:1? __shfl:2");

  compilation.forced_headers.clear();
  CHECK(uses_in("#define WAITS 0\n#include <old.h>\n#include \"nvToolsExt.h\"") == "");
}

}  // namespace
}  // namespace shim::sources
