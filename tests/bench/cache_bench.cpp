#include <fmt/core.h>

#include "bench/thrust_builds.hpp"

namespace shim::bench {
namespace {

void print_against_first(const char* title, const std::vector<Timing>& timings) {
  fmt::print("{}\n", title);
  print(timings);
  for (std::size_t i = 1; i < timings.size(); ++i) print_ratio(timings[i], timings[0]);
}

void race_cache(const std::string& cache) {
  // Each has a cache of its own, which its last cold build leaves full.
  const CacheWorkspace plain;
  const CacheWorkspace proxied;
  const CacheWorkspace bare;
  const std::string nvcc = tool("nvcc");
  std::vector<Contestant> warm;
  std::vector<Contestant> cold;
  const auto enter = [&](const CacheWorkspace& space, const std::string& name, Words compiler,
                         const Variables& variables) {
    copy_thrust_example(space);
    append(compiler, gencodes({80}));
    compiler.emplace_back("-O2");
    warm.push_back(
        ninja_build(space, name, compiler, variables, thrust_sources, std::min(platform::usable_cores(), 4U)));
    cold.push_back(warm.back());
    cold.back().prepare = [&space, clean = warm.back().prepare] {
      clean();
      space.empty_caches();
    };
  };
  enter(plain, "plain nvcc", {nvcc}, {});
  enter(proxied, "proxy with " + cache, {shim_program(), nvcc}, {{"NVCC_SHIM_CACHE", tool(cache)}});
  enter(bare, "bare " + cache, {tool(cache), nvcc}, {});

  const std::vector<Timing> cold_timings = race(cold, long_rounds(), 0);
  print_against_first("Cold", cold_timings);
  std::vector<Timing> warm_timings{cold_timings[0]};
  append(warm_timings, race({warm[1], warm[2]}, 3 * long_rounds(), 0));
  print_against_first("\nWarm", warm_timings);
}

const Benchmark ccache_benchmark("ccache", "Cold build and warm rebuild of examples/thrust",
                                 [] { race_cache("ccache"); });
const Benchmark sccache_benchmark("sccache", "Cold build and warm rebuild of examples/thrust",
                                  [] { race_cache("sccache"); });

}  // namespace
}  // namespace shim::bench
