#include "bench/thrust_builds.hpp"

#include <fmt/core.h>

#include "command/quoting.hpp"
#include "text/error.hpp"

namespace shim::bench {

void CacheWorkspace::empty_caches() const {
  stop_server();
  for (const char* name : {"ccache", "sccache", "sccache.sock", "home"}) std::filesystem::remove_all(path(name));
}

void CacheWorkspace::stop_server() const {
  if (std::filesystem::exists(path("sccache.sock")))
    platform::capture(cached(launch(tool("sccache"), {"--stop-server"})));
}

platform::Launch CacheWorkspace::cached(platform::Launch launch, const Variables& variables) const {
  for (const auto& [name, value] : platform::environment()) {
    if (name.starts_with("CCACHE_") || name.starts_with("SCCACHE_")) launch.variables[name] = std::nullopt;
  }
  launch.variables["CCACHE_DIR"] = path("ccache");
  launch.variables["SCCACHE_DIR"] = path("sccache");
  launch.variables["SCCACHE_CONF"] = path("none.toml");
  launch.variables["SCCACHE_SERVER_UDS"] = path("sccache.sock");
  for (const auto& [name, value] : variables) launch.variables[name] = value;
  return launch;
}

void copy_thrust_example(const Workspace& space) {
  if (!platform::is_folder("examples/thrust"))
    throw Error("examples/thrust is not here; run this at the top of the source tree");
  std::filesystem::copy("examples/thrust", space.path());
}

Words gencodes(std::initializer_list<int> architectures) {
  Words words;
  for (const int number : architectures) words.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", number));
  return words;
}

Contestant ninja_build(const CacheWorkspace& space, const std::string& name, const Words& compiler,
                       const Variables& variables, const Words& sources, unsigned jobs) {
  const std::string folder = "objects-" + fingerprint(name);
  std::string rules = fmt::format("rule nvcc\n  command = {} -c $in -o $out\n",
                                  replace_all(join_line(compiler, platform::syntax), "$", "$$"));
  for (std::size_t i = 0; i < sources.size(); ++i) {
    rules += fmt::format("build {}/{}.o: nvcc {}\n", folder, i, sources[i]);
  }
  const Words arguments{"-f", space.write(folder + ".ninja", rules), "-j", std::to_string(jobs)};
  return {name, space.cached(space.launch(tool("ninja"), arguments), variables),
          [objects = space.path(folder)] { std::filesystem::remove_all(objects); }};
}

int long_rounds() {
  return static_cast<int>(
      std::clamp<std::int64_t>(parse_integer(platform::variable("NVCC_SHIM_BENCH_ROUNDS")).value_or(3), 1, 100));
}

void print_ratio(const Timing& timing, const Timing& baseline) {
  const double ratio = timing.median_ms() / baseline.median_ms();
  fmt::print("{}: {:+.1f}% against {}, {:.2f} times as fast\n", timing.name, 100 * (ratio - 1), baseline.name,
             1 / ratio);
}

}  // namespace shim::bench
