#include "sources/outline.hpp"

#include <catch2/catch_test_macros.hpp>

namespace shim::test {
namespace {

using sources::outline_of;

TEST_CASE("an outline without landmarks keeps its other facts") {
  constexpr std::string_view text = R"(#include "a.h"
#ifdef X
#define RUN cudaThreadExit()
#endif
__global__ void k() {}
int main() { return cudaThreadExit(); }
)";
  CHECK_FALSE(outline_of(text).landmarks.empty());

  const sources::Outline outline = outline_of(text, sources::Landmarks::left_out);
  CHECK(outline.landmarks.empty());
  CHECK(outline.has_device_code);
  REQUIRE(outline.includes.size() == 1);
  CHECK(outline.includes[0].name == "a.h");
  REQUIRE(outline.calls.size() == 1);
  CHECK(outline.calls[0].line == 6);
}

}  // namespace
}  // namespace shim::test
