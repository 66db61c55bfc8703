#include <fmt/core.h>

#include "bench/thrust_builds.hpp"

namespace shim::bench {
namespace {

// Plain nvcc, the proxy on `auto`, and the other compilers given.
void race_threads(const CacheWorkspace& space, const Words& flags, const Words& sources,
                  const std::map<std::string, Words>& others) {
  std::vector<Contestant> contestants;
  const auto enter = [&](const std::string& name, Words compiler, const Variables& variables) {
    append(compiler, flags);
    contestants.push_back(ninja_build(space, name, compiler, variables, sources, platform::usable_cores()));
  };
  enter("plain nvcc", {tool("nvcc")}, {});
  enter("proxy, auto", {shim_program(), tool("nvcc")}, {{"NVCC_SHIM_THREADS", "auto"}});
  for (const auto& [name, compiler] : others) enter(name, compiler, {});
  // The proxy asks a toolkit what it supports once, not once a build.
  run_once(space.launch(shim_program(), {tool("nvcc"), "--dryrun", "-c", sources[0]}));
  const std::vector<Timing> timings = race(contestants, long_rounds(), 0);
  print(timings);
  for (std::size_t i = 1; i < timings.size(); ++i) print_ratio(timings[i], timings[0]);
}

// Only the device steps run side by side. -O2 lengthens the host's alone: device code is optimized either way.
void race_six_architectures(const CacheWorkspace& space, const std::string& source) {
  for (const Words& level : {Words{}, Words{"-O2"}}) {
    Words flags = gencodes({75, 80, 86, 89, 90, 120});
    append(flags, level);
    fmt::print("{} -O2\n", level.empty() ? "Without" : "\nWith");
    race_threads(space, flags, {source}, {{"nvcc --threads 0", {tool("nvcc"), "--threads", "0"}}});
  }
}

const Benchmark architectures_benchmark("threads", "One Thrust sort for six architectures", [] {
  const CacheWorkspace space;
  copy_thrust_example(space);
  race_six_architectures(space, "sort.cu");
});

const Benchmark sorts_benchmark("sorts", "Three Thrust sorts and little host code, for six architectures", [] {
  const CacheWorkspace space;
  space.write("sorts.cu", R"(
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
void sort(int* keys, int count) { thrust::sort(thrust::device, keys, keys + count); }
void sort(double* keys, int count) { thrust::sort(thrust::device, keys, keys + count); }
void sort(float* keys, int* values, int count) { thrust::sort_by_key(thrust::device, keys, keys + count, values); }
)");
  race_six_architectures(space, "sorts.cu");
});

// Small files are the hard case: what the proxy adds to each call weighs most.
const Benchmark saturated_benchmark("saturated", "Four small files a core, each for four architectures", [] {
  const CacheWorkspace space;
  space.write("k.cu", "__global__ void scale(float* p, float factor) { p[threadIdx.x] *= factor; }\n");
  Words flags = gencodes({75, 80, 86, 90});
  flags.emplace_back("-O2");
  race_threads(space, flags, Words(4 * std::size_t{platform::usable_cores()}, "k.cu"), {});
});

}  // namespace
}  // namespace shim::bench
