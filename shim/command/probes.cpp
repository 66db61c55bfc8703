// Tells a build tool's questions from real compiles, by the names that the tools give to their scratch files.
#include <array>

#include "command/command.hpp"
#include "command/paths.hpp"

namespace shim {
namespace {

// The name of a file or folder that only one tool's probes have. A final `*` stands for any ending.
struct ProbeMark {
  std::string_view name;
  Probe probe;
};

// The first row that matches counts, since the compiler tests run in the same folders as the feature tests.
constexpr auto probe_marks = std::to_array<ProbeMark>({
    {"CMakeCUDACompilerId*", Probe::compiler_test},
    {"CompilerIdCUDA", Probe::compiler_test},
    {"CMakeCUDACompilerABI*", Probe::compiler_test},
    {"sanitycheckcuda*", Probe::compiler_test},
    {"sanity_check_for_cuda*", Probe::compiler_test},
    {"CMakeScratch", Probe::feature_test},
    {"CMakeTmp", Probe::feature_test},
    {"cmTC_*", Probe::feature_test},
    {"meson-private", Probe::feature_test},
    {".sconf_temp", Probe::feature_test},    // SCons
    {".conf_check_*", Probe::feature_test},  // Waf
    {"config.tests", Probe::feature_test},   // qmake
    {"ffconf.*", Probe::feature_test},       // FFmpeg's configure
});

bool is_marked(std::string_view name, std::string_view mark) {
  if (name.front() != mark.front()) return false;
  return mark.ends_with('*') ? name.starts_with(mark.substr(0, mark.size() - 1)) : name == mark;
}

// Autoconf writes conftest.cu or conftest2.c, and Python's build helpers write flagcheck.cpp or _configtest.c.
bool is_scratch_file(std::string_view path, Syntax syntax) {
  const std::string_view stem = trim(stem_of(path, syntax), "0123456789");
  return is_among(stem, {"conftest", "flagcheck", "_configtest"});
}

// A compile of nothing, or one whose product is thrown away, is run for its exit code alone.
bool is_null_device(std::string_view path, Syntax syntax) {
  return syntax == Syntax::windows ? equal_ignoring_case(path, "nul") : path == "/dev/null";
}

// The files that gcc would see and nvcc does not: one that a plain -O or -Werror has swallowed, and that of -oFILE.
Words hidden_files(const std::vector<Argument>& arguments) {
  Words files;
  for (const Argument& argument : arguments) {
    if (argument.is("optimize") || argument.is("Werror")) files.push_back(argument.value);
    if (argument.kind == Argument::Kind::unknown && argument.value.starts_with("-o")) {
      files.push_back(argument.value.substr(2));
    }
  }
  return files;
}

}  // namespace

Probe Command::probe() const {
  Words files = inputs();
  if (phase() == Phase::query || is_among("__cmake_determine_cuda", files)) return Probe::query;

  // A build that wants only the dependencies or the intermediate files throws the main product away too.
  const bool has_other_product = has("dependency-output") || has("keep");
  const std::string_view output = value("output-file");
  if (!has_other_product || !is_null_device(output, syntax())) files.emplace_back(output);
  append(files, hidden_files(arguments()));

  const std::string paths = call_.directory + '/' + join(files, "/");
  const std::vector<std::string_view> names = split(paths, "/\\");
  for (const ProbeMark& mark : probe_marks) {
    if (std::ranges::any_of(names, [&](std::string_view name) { return is_marked(name, mark.name); }))
      return mark.probe;
  }

  const bool asks = std::ranges::any_of(
      files, [&](std::string_view file) { return is_scratch_file(file, syntax()) || is_null_device(file, syntax()); });
  return asks ? Probe::feature_test : Probe::none;
}

}  // namespace shim
