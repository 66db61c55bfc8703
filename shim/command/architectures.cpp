#include "command/architectures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace shim {
namespace {

constexpr auto form_prefixes = std::to_array<std::string_view>({"sm_", "compute_", "lto_"});

// People, shells and web pages put these around and between the names. The last bytes are those of curly quotes.
constexpr std::string_view name_separators = " \t\r\n,;\"'[]\\\xE2\x80\x98\x99\x9C\x9D";

// `sm_8.6`, `SM86` and `86` have one reading each.
std::optional<Target> parse_target_loosely(std::string_view name) {
  if (const auto exact = parse_target(name)) return exact;

  std::string text = replace_all(lower(name), ".", "");
  std::erase_if(text, [](char c) { return c == '_' || c == '-'; });
  const auto digits = std::min(text.find_first_of("0123456789"), text.size());
  return parse_target((digits == 0 ? "sm" : text.substr(0, digits)) + '_' + text.substr(digits));
}

std::string_view unwrapped(std::string_view text, char open, char close) {
  const bool wrapped = text.size() > 1 && text.front() == open && text.back() == close;
  return wrapped ? text.substr(1, text.size() - 2) : text;
}

bool is_list_of_names(std::string_view text) {
  return std::ranges::all_of(split(text, ","), [](std::string_view name) { return parse_target(name).has_value(); });
}

// nvcc wants `arch=NAME,code=NAMES`, in either order, with quotes or brackets around several names.
bool is_gencode_as_nvcc_wants(std::string_view value) {
  std::vector<std::string_view> fields;
  bool grouped = false;
  for (std::size_t start = 0, at = 0; at <= value.size(); ++at) {
    if (at < value.size() && is_among(value[at], std::string_view("\"[]"))) grouped = !grouped;
    if (at < value.size() && (grouped || value[at] != ',')) continue;
    if (at > start) fields.push_back(unwrapped(trim(value.substr(start, at - start)), '"', '"'));
    start = at + 1;
  }
  return fields.size() == 2 && std::ranges::all_of(fields, [](std::string_view field) {
           if (!field.starts_with("arch=") && !field.starts_with("code=")) return false;
           field.remove_prefix(field.find('=') + 1);
           return is_list_of_names(unwrapped(field, '"', '"')) || is_list_of_names(unwrapped(field, '[', ']'));
         });
}

using NameList = std::vector<std::string_view>;

void read_names(ArchRequest& request, const NameList& sources, const NameList& codes, std::string_view written) {
  for (const NameList* names : {&sources, &codes}) {
    for (const std::string_view name : *names) {
      if (!parse_target(name)) add_once(request.misspelt_names, std::string(name));
    }
  }
  for (const std::string_view name : codes) {
    const auto target = parse_target_loosely(name);
    if (target) request.targets.push_back(*target);
    if (!target) request.malformed = name;
  }
  if (sources.size() == 1) {
    const auto source = parse_target_loosely(sources[0]);
    if (source) request.source = *source;
    if (!source) request.malformed = sources[0];
  } else if (sources.empty() && !request.targets.empty()) {
    request.source = {Form::ptx, std::ranges::min(request.targets, {}, &Target::arch).arch};
    request.misspelt = true;
  } else if (request.malformed.empty()) {
    request.malformed = written.empty() ? "(empty)" : written;
  }
  if (!codes.empty() && request.source.form == Form::machine) request.misspelt = true;
}

ArchRequest read_gencode(std::string_view value, std::size_t index) {
  ArchRequest request{.arguments = {index}, .is_gencode = true, .misspelt = !is_gencode_as_nvcc_wants(value)};
  NameList sources;
  NameList codes;
  NameList* list = &sources;
  for (std::string_view name : split(value, name_separators)) {
    if (name.starts_with("arch=") || name.starts_with("code=")) {
      list = name.starts_with("arch=") ? &sources : &codes;
      name.remove_prefix(name.find('=') + 1);
    }
    if (!name.empty()) list->push_back(name);
  }
  read_names(request, sources, codes, value);
  if (codes.empty() && request.malformed.empty()) request.malformed = value;
  return request;
}

ArchRequest read_arch_and_code(const Command& command, const std::vector<std::size_t>& indexes) {
  ArchRequest request{.arguments = indexes};
  const std::string_view arch = command.value("gpu-architecture");
  if (is_arch_keyword(arch)) {
    request.keyword = arch;
    return request;
  }
  NameList codes;
  for (const std::size_t index : indexes) {
    const Argument& argument = command.arguments()[index];
    if (!argument.is("gpu-code")) continue;
    append(codes, split(argument.value, name_separators));
    if (!parse_target(unwrapped(argument.value, '"', '"')) && !is_list_of_names(argument.value))
      request.misspelt = true;
  }
  if (!parse_target(arch)) request.misspelt = true;
  read_names(request, split(arch, name_separators), codes, arch);
  if (codes.empty() && request.malformed.empty()) request.targets = implied_targets(request.source);
  return request;
}

// Jetson Thor is the one chip that has had two numbers: CUDA 13.0 renamed `sm_101` to `sm_110`.
constexpr int old_thor_number = 101;
constexpr int thor_number = 110;

}  // namespace

std::optional<Target> parse_target(std::string_view name) {
  const auto prefix =
      std::ranges::find_if(form_prefixes, [&](std::string_view text) { return name.starts_with(text); });
  if (prefix == form_prefixes.end()) return std::nullopt;
  name.remove_prefix(prefix->size());
  const char suffix = name.ends_with('a') || name.ends_with('f') ? name.back() : '\0';
  const auto number = parse_integer(name.substr(0, name.size() - (suffix == '\0' ? 0 : 1)));
  if (!number || *number < 10 || *number > 999 || name[0] == '0') return std::nullopt;
  return Target{static_cast<Form>(prefix - form_prefixes.begin()), {static_cast<int>(*number), suffix}};
}

std::string to_string(Arch arch) {
  return arch.suffix == '\0' ? fmt::format("{}", arch.number) : fmt::format("{}{}", arch.number, arch.suffix);
}

std::string to_string(Target target) {
  return std::string(form_prefixes.at(static_cast<std::size_t>(target.form))) + to_string(target.arch);
}

Arch virtual_architecture_of(Arch arch) { return arch.number == 21 ? Arch{20} : arch; }

Arch current_name_of(Arch arch) { return arch.number == old_thor_number ? Arch{thor_number, arch.suffix} : arch; }

std::optional<Arch> other_name_of(Arch arch) {
  if (arch.number == old_thor_number) return Arch{thor_number, arch.suffix};
  if (arch.number == thor_number) return Arch{old_thor_number, arch.suffix};
  return std::nullopt;
}

bool runs_on(Target target, int gpu) {
  const Arch code = current_name_of(target.arch);
  const Arch chip = current_name_of({gpu});
  if (code.suffix == 'a') return chip.number == code.number;
  const bool one_generation = target.form == Form::machine || code.suffix == 'f';
  return chip.number >= code.number && (!one_generation || chip.major() == code.major());
}

std::vector<Target> implied_targets(Target name) {
  if (name.form != Form::machine) return {name};
  if (name.arch.suffix == '\0') return {name, {Form::ptx, virtual_architecture_of(name.arch)}};
  return {name, {Form::ptx, {name.arch.number}}, {Form::ptx, name.arch}};
}

bool is_arch_keyword(std::string_view value) { return is_among(value, {"native", "all", "all-major"}); }

std::vector<ArchRequest> arch_requests(const Command& command) {
  std::vector<ArchRequest> requests;
  std::vector<std::size_t> arch_and_code;
  for (std::size_t index = 0; index < command.arguments().size(); ++index) {
    const Argument& argument = command.arguments()[index];
    if (argument.is("generate-code")) requests.push_back(read_gencode(argument.value, index));
    if (argument.is("gpu-architecture") || argument.is("gpu-code")) arch_and_code.push_back(index);
  }
  if (!arch_and_code.empty()) requests.push_back(read_arch_and_code(command, arch_and_code));
  return requests;
}

GencodeEntries entries_of(const ArchRequest& request) {
  const bool names_gpu = request.source.form == Form::machine;
  const Arch source = names_gpu ? virtual_architecture_of(request.source.arch) : request.source.arch;

  GencodeEntries entries;
  for (const Target target : request.targets) {
    // -arch=sm_90a compiles its plain PTX from compute_90.
    const bool is_own_ptx = target.form == Form::ptx && target.arch.number == source.number;
    entries.push_back({is_own_ptx ? target.arch : source, target});
  }
  return entries;
}

GencodeEntries entries_of(const std::vector<Target>& targets) {
  GencodeEntries entries;
  for (const Target target : targets) entries.push_back({virtual_architecture_of(target.arch), target});
  return entries;
}

std::vector<Target> targets_in(const GencodeEntries& entries) {
  std::vector<Target> targets;
  targets.reserve(entries.size());
  for (const GencodeEntry& entry : entries) targets.push_back(entry.target);
  std::sort(targets.begin(), targets.end());
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  return targets;
}

std::string names_of(const std::vector<Target>& targets) {
  Words names;
  for (const Target target : targets) names.push_back(to_string(target));
  return join(names, ", ");
}

}  // namespace shim
