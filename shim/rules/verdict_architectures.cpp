// The verdict on a command's architectures: their names, their pairs, and the list as a whole.
#include <set>

#include "rules/verdict_parts.hpp"
#include "toolkit/release_changes.hpp"
#include "toolkit/releases.hpp"

namespace shim::rules {
namespace {

std::optional<Problem> judge_keyword(std::string_view keyword, const Toolkit& toolkit) {
  const Version first = first_release_with_keyword(keyword);
  if (!toolkit.version.known() || toolkit.version >= first) return std::nullopt;
  return Problem{.fault = Fault::arch_too_new, .subject = std::string(keyword), .release = first};
}

std::optional<Problem> judge_target(Target target, const Toolkit& toolkit) {
  const Arch arch = target.arch;
  const std::string name = to_string(target);
  if (target.form == Form::ptx && virtual_architecture_of(arch) != arch) {
    return Problem{Fault::arch_not_virtual, {}, name, to_string(Target{Form::ptx, virtual_architecture_of(arch)})};
  }
  if (toolkit.supports(arch) || toolkit.version < all_releases().front().version) return std::nullopt;

  if (const auto other = other_name_of(arch); other && toolkit.supports(*other)) {
    return Problem{Fault::arch_renamed, {}, name, to_string(Target{target.form, *other})};
  }
  const Version first = first_release_with(arch);
  const Version last = last_release_with(arch);
  if (last.known() && last < toolkit.version) return Problem{Fault::arch_retired, {}, name, {}, last};
  if (first.known()) return Problem{Fault::arch_too_new, {}, name, {}, first};

  // A release past the table may have GPUs that we have not heard of.
  if (!toolkit.is_known()) return std::nullopt;
  return Problem{arch.number > all_gpus().back() ? Fault::arch_too_new : Fault::arch_unknown, {}, name};
}

// Whether nvcc can compile the target from that virtual architecture.
bool can_derive(Arch source, Target target, Version cuda) {
  const Arch code = target.arch;
  if (target.form == Form::ptx) return code == source;
  if (code.number < source.number) return false;
  if (source.suffix == 'a') return code.suffix == 'a';

  // The family of sm_100 does not hold the chip that is now called sm_110.
  const bool is_same_family = current_name_of(code).major() == current_name_of(source).major();
  if (source.suffix == 'f') return is_same_family;
  return code.suffix != 'f' || code.major() == source.major() || cuda >= first_with_family_from_older;
}

// Collects the problems of one -gencode, or of the -arch with its -code.
class RequestJudge {
 public:
  RequestJudge(const Command& command, const ArchRequest& request, const Toolkit& toolkit, Problems& problems)
      : command_(command), request_(request), toolkit_(toolkit), problems_(problems) {}

  void judge() {
    if (!request_.is_gencode) judge_overridden();
    if (!request_.malformed.empty()) return add({Fault::arch_unreadable, {}, request_.malformed});

    if (!request_.keyword.empty()) {
      if (auto problem = judge_keyword(request_.keyword, toolkit_)) add(*problem);
      if (has_code()) add({Fault::incompatible_code, {}, std::string(command_.value("gpu-code")), request_.keyword});
      return;
    }

    const std::size_t before = problems_.size();
    judge_spelling();
    judge_names();
    if (problems_.size() == before && has_code()) judge_pairs();
  }

 private:
  bool has_code() const { return request_.is_gencode || command_.has("gpu-code"); }

  void add(Problem problem) {
    problem.arguments = request_.arguments;
    problems_.push_back(std::move(problem));
  }

  void judge_overridden() {
    if (!toolkit_.version.known() || toolkit_.version > last_checking_overridden_arch) return;
    for (const std::size_t index : request_.arguments) {
      const Argument& argument = command_.arguments()[index];
      if (!argument.is("gpu-architecture") || argument.value == command_.value("gpu-architecture")) continue;
      if (auto problem = problem_of_architecture(argument.value, toolkit_)) add(*problem);
    }
  }

  void judge_spelling() {
    for (const std::string& name : request_.misspelt_names) add({Fault::arch_misspelt, {}, name});
    if (!request_.misspelt || !request_.misspelt_names.empty()) return;

    if (has_code() && request_.source.form == Form::machine) {
      const Target source{Form::ptx, virtual_architecture_of(request_.source.arch)};
      return add({Fault::arch_not_virtual, {}, to_string(request_.source), to_string(source)});
    }
    add({Fault::arch_misspelt, {}, join(command_.arguments()[request_.arguments.back()].words, " ")});
  }

  // Each architecture is named once, in the form that comes first.
  void judge_names() {
    std::vector<Target> named{request_.source};
    if (has_code()) append(named, request_.targets);

    std::set<Arch> reported;
    for (const Target target : named) {
      const std::optional<Problem> problem = judge_target(target, toolkit_);
      if (problem && (problem->fault == Fault::arch_not_virtual || reported.insert(target.arch).second)) add(*problem);
    }
  }

  void judge_pairs() {
    const Version cuda = toolkit_.version.known() ? toolkit_.version : all_releases().back().version;
    for (const Target target : request_.targets) {
      if (can_derive(request_.source.arch, target, cuda)) continue;
      add({Fault::incompatible_code, {}, to_string(target), to_string(request_.source)});
    }
  }

  const Command& command_;
  const ArchRequest& request_;
  const Toolkit& toolkit_;
  Problems& problems_;
};

// What the command names itself, without the PTX that `-arch=sm_N` implies.
std::set<GencodeEntry> named_entries(const Command& command, const std::vector<ArchRequest>& requests,
                                     const Toolkit& toolkit) {
  std::set<GencodeEntry> named;
  for (const ArchRequest& request : requests) {
    GencodeEntries entries = entries_of(request, toolkit);
    const bool implies_ptx = !request.is_gencode && request.keyword.empty() && !command.has("gpu-code");
    if (implies_ptx) entries.resize(std::min<std::size_t>(entries.size(), 1));
    named.insert(entries.begin(), entries.end());
  }
  return named;
}

// A family's code and plain code for the same GPU would have the same place in the fat binary.
std::optional<Problem> judge_families(const std::set<GencodeEntry>& entries) {
  const auto is_family_code = [](const GencodeEntry& entry) {
    return entry.target.arch.suffix == 'f' || (entry.source.suffix == 'f' && entry.target.arch.suffix != 'a');
  };
  for (const GencodeEntry& family : entries) {
    if (family.target.form != Form::machine || !is_family_code(family)) continue;
    const Target plain{Form::machine, {family.target.arch.number}};
    const auto collides = [&](const GencodeEntry& entry) { return entry.target == plain && !is_family_code(entry); };
    if (std::ranges::none_of(entries, collides)) continue;
    return Problem{
        Fault::family_collision, {}, to_string(Target{Form::machine, {plain.arch.number, 'f'}}), to_string(plain)};
  }
  return std::nullopt;
}

// A cubin holds the machine code of one GPU, and a PTX file one virtual architecture.
std::optional<Problem> judge_single_target(const Command& command, const std::set<GencodeEntry>& entries) {
  const bool makes_cubin = command.has("cubin");
  const bool makes_ptx = command.has("ptx") || command.has("optix-ir");
  if (command.phase() != Phase::device_only || !command.compiles_cuda() || makes_cubin == makes_ptx) return {};

  const GencodeEntries list(entries.begin(), entries.end());
  if (list.empty()) return std::nullopt;
  const std::string names = names_of(targets_in(list));
  if (makes_ptx) {
    if (list.front().source == list.back().source) return std::nullopt;
    return Problem{Fault::several_targets, {}, names, command.has("ptx") ? "-ptx" : "-optix-ir"};
  }
  if (list.size() > 1) return Problem{Fault::several_targets, {}, names, "-cubin"};
  if (list.front().target.form != Form::machine) return Problem{Fault::needs_machine_code, {}, names};
  return std::nullopt;
}

std::optional<Problem> judge_lto(const Command& command, const std::vector<ArchRequest>& requests, Version cuda) {
  if (command.phase() != Phase::compile || !command.compiles_cuda()) return std::nullopt;
  if (command.has("dlink-time-opt")) {
    if (!command.has("generate-code") && !command.has("gpu-code")) return std::nullopt;
    return Problem{Fault::lto_conflict, {}, "-dlto", "-gencode or -code"};
  }

  if (command.relocatable() || cuda < first_needing_rdc_for_lto) return std::nullopt;
  for (const ArchRequest& request : requests) {
    const auto lto = std::ranges::find(request.targets, Form::lto, &Target::form);
    if (request.is_gencode && lto != request.targets.end()) return Problem{Fault::lto_conflict, {}, to_string(*lto)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Problem> problem_of_architecture(std::string_view name, const Toolkit& toolkit) {
  if (is_arch_keyword(name)) return judge_keyword(name, toolkit);
  const std::optional<Target> target = parse_target(name);
  return target ? judge_target(*target, toolkit) : Problem{Fault::arch_unreadable, {}, std::string(name)};
}

Problems architecture_problems(const Command& command, const Toolkit& toolkit) {
  const std::vector<ArchRequest> requests = arch_requests(command);
  Problems problems;
  for (const ArchRequest& request : requests) RequestJudge(command, request, toolkit, problems).judge();
  if (!problems.empty() || requests.empty()) return problems;

  // The list as a whole is judged only once each of its entries is sound.
  const std::set<GencodeEntry> entries = named_entries(command, requests, toolkit);
  for (std::optional<Problem> problem : {judge_families(entries), judge_single_target(command, entries),
                                         judge_lto(command, requests, toolkit.version)}) {
    if (!problem) continue;
    for (const ArchRequest& request : requests) append(problem->arguments, request.arguments);
    problems.push_back(std::move(*problem));
  }
  return problems;
}

}  // namespace shim::rules
