// What a parsed command means.
#include "command/command.hpp"

#include <array>

#include "command/paths.hpp"

namespace shim {
namespace {

constexpr auto names_of_phases =
    std::to_array<std::string_view>({"query", "clean", "preprocess", "dependencies", "device-only", "compile",
                                     "device-link", "library", "link", "run"});

struct PhaseOption {
  std::string_view option;
  Phase phase;
  std::string_view extension;  // Of the default output.
};

// Where a command has several, the first row counts.
constexpr auto phase_options = std::to_array<PhaseOption>({
    {"help", Phase::query},
    {"version", Phase::query},
    {"list-gpu-arch", Phase::query},
    {"list-gpu-code", Phase::query},
    {"clean-targets", Phase::clean},
    {"generate-dependencies", Phase::dependencies},
    {"generate-nonsystem-dependencies", Phase::dependencies},
    {"preprocess", Phase::preprocess},
    {"device-link", Phase::device_link},
    {"ptx", Phase::device_only, ".ptx"},
    {"cubin", Phase::device_only, ".cubin"},
    {"fatbin", Phase::device_only, ".fatbin"},
    {"optix-ir", Phase::device_only, ".optixir"},
    {"ltoir", Phase::device_only, ".ltoir"},
    {"cuda", Phase::device_only},
    {"compile", Phase::compile},
    {"device-c", Phase::compile},
    {"device-w", Phase::compile},
    {"lib", Phase::library},
    {"run", Phase::run},
});

const PhaseOption* phase_option_of(const std::vector<Argument>& arguments) {
  auto best = phase_options.end();
  for (const Argument& argument : arguments) {
    if (argument.option == nullptr || argument.option->takes != Takes::nothing) continue;
    best = std::find_if(phase_options.begin(), best, [&](const PhaseOption& row) { return argument.is(row.option); });
  }
  return best == phase_options.end() ? nullptr : &*best;
}

bool marks_test_build(std::string_view path) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"CMakeCUDACompilerId", "CompilerIdCUDA", "CMakeScratch", "CMakeTmp", "cmTC_", "meson-private"});
  return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(path, mark); });
}

}  // namespace

std::string_view name_of(Phase phase) { return names_of_phases.at(static_cast<std::size_t>(phase)); }

std::optional<Phase> parse_phase(std::string_view name) {
  const auto found = std::ranges::find(names_of_phases, name);
  if (found == names_of_phases.end()) return std::nullopt;
  return static_cast<Phase>(found - names_of_phases.begin());
}

Words phase_names() { return {names_of_phases.begin(), names_of_phases.end()}; }

bool Command::has(std::string_view option) const {
  return std::ranges::find(arguments_, &option_named(option), &Argument::option) != arguments_.end();
}

std::string_view Command::value(std::string_view option) const {
  const auto found =
      std::ranges::find(arguments_.rbegin(), arguments_.rend(), &option_named(option), &Argument::option);
  return found == arguments_.rend() ? std::string_view{} : found->value;
}

Words Command::values(std::string_view option) const {
  const Option* const sought = &option_named(option);
  Words items;
  for (const Argument& argument : arguments_) {
    if (argument.option == sought) append(items, argument.items(syntax()));
  }
  return items;
}

Words Command::inputs() const {
  Words files;
  for (const Argument& argument : arguments_) {
    if (argument.kind == Argument::Kind::input) files.push_back(argument.value);
  }
  return files;
}

Words Command::sources() const {
  Words files = inputs();
  if (has("x")) return files;
  std::erase_if(files, [](const std::string& file) {
    return !is_among(lower(extension_of(file)), {".cu", ".cup", ".c", ".cc", ".cpp", ".cxx", ".c++", ".ptx"});
  });
  return files;
}

bool Command::compiles_cuda() const {
  if (has("x")) return value("x") == "cu" && !inputs().empty();
  return std::ranges::any_of(arguments_, [](const Argument& argument) {
    return argument.kind == Argument::Kind::input && ends_with_ignoring_case(argument.value, ".cu");
  });
}

Words Command::host_flags() const { return values("compiler-options"); }

bool Command::has_host_flag(std::string_view name) const {
  return std::ranges::any_of(host_flags(), [&](std::string_view flag) {
    return (flag.starts_with('-') || (syntax() == Syntax::windows && flag.starts_with('/'))) && flag.substr(1) == name;
  });
}

bool Command::relocatable() const { return has("device-c") || value("relocatable-device-code") == "true"; }

Phase Command::phase() const {
  // Inputs can hide in any value: in an options file, or behind a quote that was never closed.
  const bool has_work = std::ranges::any_of(arguments_, [](const Argument& argument) {
    return argument.option == nullptr || argument.option->takes != Takes::nothing;
  });
  if (!has_work) return Phase::query;
  const PhaseOption* const row = phase_option_of(arguments_);
  return row == nullptr ? Phase::link : row->phase;
}

Probe Command::probe() const {
  const Words files = inputs();
  if (phase() == Phase::query || is_among("__cmake_determine_cuda", files)) return Probe::query;
  const bool test_build = marks_test_build(call_.directory) || marks_test_build(value("output-file")) ||
                          std::ranges::any_of(files, marks_test_build);
  return test_build ? Probe::test_build : Probe::none;
}

std::string Command::output() const {
  const Phase kind = phase();
  if (kind == Phase::query || kind == Phase::clean || value("output-file") == "-") return {};
  const bool windows = syntax() == Syntax::windows;
  if (has("output-file")) return std::string(value("output-file"));

  const PhaseOption* const row = phase_option_of(arguments_);
  const Words files = sources();
  std::string name;
  if (kind == Phase::link) name = windows ? "a.exe" : "a.out";
  if (kind == Phase::library) name = windows ? "a.lib" : "a.a";
  if (kind == Phase::device_link && !has("cubin") && !has("fatbin")) name = windows ? "a_dlink.obj" : "a_dlink.o";
  if (files.size() == 1 && files[0] != "-" && row != nullptr && (kind == Phase::compile || !row->extension.empty())) {
    const std::string_view object = windows ? ".obj" : ".o";
    name = std::string(stem_of(files[0], syntax())).append(kind == Phase::compile ? object : row->extension);
  }
  return name.empty() ? name : resolve(value("output-directory"), name, syntax());
}

Words Command::expanded_words() const {
  Words words;
  words.reserve(call_.arguments.size());
  for (const Argument& argument : arguments_) append(words, argument.words);
  return words;
}

}  // namespace shim
