#include "audit/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "toolkit/releases.hpp"

namespace shim::audit {
namespace {

// A macro that changes the layout of standard types, with the values that change nothing.
struct AbiMacro {
  std::string_view name;
  std::string_view in_release;
  std::string_view in_debug;
};

constexpr AbiMacro abi_macros[] = {
    {"_ITERATOR_DEBUG_LEVEL", "0", "2"},
    {"_HAS_ITERATOR_DEBUGGING", "0", "1"},
    {"_SECURE_SCL", "0", "1"},
    {"_GLIBCXX_USE_CXX11_ABI", "1", "1"},
    {"_GLIBCXX_DEBUG"},
    {"_LIBCPP_ABI_VERSION", "1", "1"},
    {"THRUST_DEVICE_SYSTEM", "THRUST_DEVICE_SYSTEM_CUDA", "THRUST_DEVICE_SYSTEM_CUDA"},
    {"EIGEN_MAX_ALIGN_BYTES"},
};

using Macros = std::map<std::string, std::string, std::less<>>;

Macros macros_of(const Command& command) {
  Macros macros;
  for (const std::string& text : macro_definitions_of(command)) {
    const std::size_t equals = text.find('=');
    macros[text.substr(0, equals)] = equals == std::string::npos ? "1" : text.substr(equals + 1);
  }
  for (const std::string& name : command.values("undefine-macro")) macros.erase(name);
  return macros;
}

TraitValue read_architectures(const AuditedCommand& compile, const std::vector<Target>& targets) {
  const std::string_view keyword = compile.command.value("gpu-architecture");
  const bool by_keyword = is_arch_keyword(keyword);
  return {targets.empty() ? std::string(by_keyword ? keyword : "") : describe_targets(targets),
          compile.origin_of({"arch"}, "CodeGeneration")};
}

TraitValue read_standard(const AuditedCommand& compile, const Words& host_flags) {
  std::string value(compile.command.value("std"));
  for (const std::string& flag : host_flags) {
    if (!compile.command.has("std") && (flag.starts_with("/std:") || flag.starts_with("-std"))) value = flag.substr(5);
  }
  if (value.empty() && compile.knows({"AdditionalCompilerOptions"})) value = "default";
  return {value, compile.origin_of({"-std", "/std:"})};
}

TraitValue read_switch(const AuditedCommand& compile, bool is_on, std::initializer_list<std::string_view> spellings,
                       std::string_view setting) {
  const std::string off = compile.knows({setting}) ? "off" : "";
  return {is_on ? "on" : off, compile.origin_of(spellings, setting)};
}

TraitValue read_stream(const AuditedCommand& compile, const Macros& macros) {
  const bool per_thread =
      compile.command.value("default-stream") == "per-thread" || macros.contains("CUDA_API_PER_THREAD_DEFAULT_STREAM");
  const bool known = compile.knows({"Defines"}) && msbuild::is_known(compile.command.value("default-stream"));
  const std::string legacy = known ? "legacy" : "";
  return {per_thread ? "per-thread" : legacy, compile.origin_of({"default-stream", "PER_THREAD_DEFAULT"})};
}

TraitValue read_runtime(const AuditedCommand& compile, const Macros& macros) {
  const Words names = runtimes_named(compile.command);
  if (names.empty() || !compile.knows({"AdditionalCompilerOptions"})) return {};

  const std::string& name = names.back();
  const FlagOrigin origin = compile.origin_of({"/" + name, "-" + name});
  if (name.ends_with('d') || !macros.contains("_DEBUG")) return {"/" + name, origin};

  // The standard library goes by the macro, so it is a debug runtime as far as the linker's check can tell.
  const FlagOrigin macro = compile.origin_of({"-D_DEBUG"});
  return {"/" + name + " with _DEBUG", macro.setting == "Defines" ? macro : origin};
}

TraitValue read_abi(const AuditedCommand& compile, const Macros& macros, std::string_view runtime_name) {
  const bool is_debug = runtime_name.ends_with('d') || macros.contains("_DEBUG");
  TraitValue trait{.origin = {compile.place}};
  Words changes;
  for (const auto& [name, in_release, in_debug] : abi_macros) {
    const auto macro = macros.find(name);
    if (macro == macros.end() || macro->second == (is_debug ? in_debug : in_release)) continue;
    changes.push_back(fmt::format("{}={}", name, macro->second));
    trait.origin = compile.origin_of({name});
  }

  if (compile.knows({"Defines", "PreprocessorDefinitions"}))
    trait.value = changes.empty() ? "default" : join(changes, " ");
  return trait;
}

void forget_unknown_values(Profile& profile) {
  for (TraitValue& trait : profile.traits) {
    if (!msbuild::is_known(trait.value)) trait.value.clear();
  }
}

Profile host_profile_of(const AuditedCommand& compile, const Macros& macros) {
  Profile profile{.sources = compile.sources};
  profile.traits[runtime] = read_runtime(compile, macros);
  profile.traits[abi] = read_abi(compile, macros, profile[runtime]);
  forget_unknown_values(profile);
  return profile;
}

}  // namespace

Profile profile_of(const AuditedCommand& compile) {
  const Command& command = compile.command;
  const Macros macros = macros_of(command);

  Profile profile = host_profile_of(compile, macros);
  profile.targets = compile.targets();
  profile.buildable_targets = compile.buildable_targets();
  profile.linked = compile.is_from_project() ? command.has("compile") : command.phase() == Phase::compile;

  auto& traits = profile.traits;
  traits[architectures] = read_architectures(compile, profile.targets);
  traits[standard] = read_standard(compile, command.host_flags());
  traits[fast_math] = read_switch(compile, command.has("use_fast_math"), {"use_fast_math"}, "FastMath");
  traits[rdc] =
      read_switch(compile, command.relocatable(), {"-rdc", "-relocatable", "-dc "}, "GenerateRelocatableDeviceCode");
  traits[device_debug] = read_switch(compile, command.has("device-debug"), {"-G", "-device-debug"}, "GPUDebugInfo");
  traits[stream] = read_stream(compile, macros);
  forget_unknown_values(profile);
  return profile;
}

Profile host_profile_of(const AuditedCommand& compile) { return host_profile_of(compile, macros_of(compile.command)); }

Words macro_definitions_of(const Command& command) {
  Words definitions = command.values("define-macro");
  for (const std::string& flag : command.host_flags()) {
    if (flag.starts_with("/D") || flag.starts_with("-D")) definitions.push_back(flag.substr(2));
  }
  return definitions;
}

Words runtimes_named(const Command& command) {
  Words names;
  if (command.syntax() != Syntax::windows) return names;
  for (const std::string& flag : command.host_flags()) {
    if (is_among(trim(flag, "-/"), {"MT", "MTd", "MD", "MDd"})) names.emplace_back(trim(flag, "-/"));
  }
  return names;
}

bool bears_on_checks(std::string_view definitions) {
  return contains(definitions, "DEBUG") || contains(definitions, "PER_THREAD") ||
         std::ranges::any_of(abi_macros, [&](const AbiMacro& macro) { return contains(definitions, macro.name); });
}

std::string describe_targets(const std::vector<Target>& targets) {
  std::array<Words, 3> names;
  for (const Target target : targets) names.at(static_cast<std::size_t>(target.form)).push_back(to_string(target.arch));

  const auto& [machine, ptx, lto] = names;
  Words parts;
  if (!machine.empty()) parts.push_back(join(machine, " "));
  if (!ptx.empty()) parts.push_back(ptx == machine ? "PTX" : "PTX " + join(ptx, " "));
  if (!lto.empty()) parts.push_back("LTO " + join(lto, " "));
  return join(parts, " + ") + (ptx.empty() && lto.empty() ? ", no PTX" : "");
}

}  // namespace shim::audit
