// Names that a compiler does not know: a release has removed them, their header is missing, or the target lacks them.
// nvcc, gcc, clang and cl.exe each word this in several ways, so most rows only say where the name stands.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "diagnose/signatures/shared.hpp"
#include "logs/pattern.hpp"
#include "text/words.hpp"
#include "toolkit/added_names.hpp"
#include "toolkit/declaring_headers.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::diagnose {
namespace {

MaybeDiagnosis intrinsic_of_newer_gpu(std::string_view name) {
  const int first_gpu = first_gpu_with_intrinsic(name);
  if (first_gpu == 0) return std::nullopt;

  return Diagnosis{Kind::arch_lacks_feature,
                   fmt::format("{} needs sm_{} or later, and a target is older.", name, first_gpu),
                   fmt::format("Build for sm_{} and later only, or guard the code with __CUDA_ARCH__. Without any "
                               "-arch, nvcc chooses an old GPU.",
                               first_gpu)};
}

MaybeDiagnosis name_missing_on_windows(std::string_view name, const Evidence& evidence) {
  const bool is_constant = is_listed(name, "M_PI M_PI_2 M_PI_4 M_1_PI M_2_SQRTPI M_E M_LN2 M_LOG2E M_SQRT2 M_SQRT1_2");
  const bool is_typedef = is_listed(name, "uint ushort ulong u_int32_t ssize_t");
  const bool is_operator = is_listed(name, "and or not");
  const bool is_of_gcc = is_listed(name,
                                   "__int128 __int128_t __uint128_t __attribute__ __asm__ __volatile__ __builtin_clz "
                                   "__builtin_ctz __builtin_popcount __builtin_expect __PRETTY_FUNCTION__");
  if (!(is_constant || is_typedef || is_operator || is_of_gcc) || !evidence.is_on_windows()) return std::nullopt;

  if (is_operator) {
    return Diagnosis{Kind::not_portable,
                     fmt::format("MSVC does not take the word '{}' for an operator by default.", name),
                     "Write &&, || and !, or include <iso646.h>, or give cl.exe /permissive-."};
  }
  if (is_of_gcc) {
    return Diagnosis{Kind::not_portable, fmt::format("{} is an extension of GCC, which MSVC does not have.", name),
                     "Give the code a branch for _MSC_VER, or build under WSL."};
  }
  return Diagnosis{Kind::not_portable, fmt::format("Linux's headers declare {}, but MSVC's do not.", name),
                   is_constant
                       ? "Add -D_USE_MATH_DEFINES to the compiler's flags."
                       : "Use a standard type, such as unsigned int or uint32_t, or declare it with a typedef."};
}

MaybeDiagnosis name_of_newer_standard(std::string_view name) {
  const bool is_of_17 = is_listed(name,
                                  "std::optional std::nullopt std::variant std::string_view std::filesystem "
                                  "std::byte std::is_same_v std::clamp");
  if (!is_of_17 && !is_listed(name, "std::span std::bit_cast std::numbers std::ranges std::remove_cvref_t")) {
    return std::nullopt;
  }

  const int year = is_of_17 ? 17 : 20;
  return Diagnosis{
      Kind::std_too_old, fmt::format("The code uses a part of C++{} that the compile does not have.", year),
      fmt::format("Build with -std=c++{} or later. If that is set, include the header of {}.", year, name)};
}

MaybeDiagnosis name_of_newer_toolkit(std::string_view name, const Evidence& evidence) {
  const Version since = first_release_declaring(name);
  if (!since.known() || evidence.cuda >= since) return std::nullopt;

  return Diagnosis{
      Kind::toolkit_too_old_for_option,
      fmt::format("The code uses a name that came with CUDA {}, and that the compile does not have.", to_string(since)),
      fmt::format("Use {}. If the toolkit is that new, include the header of {}. {}", release_or_later(since), name,
                  evidence.which_nvcc())};
}

// nvcc's front end always knows these, so only another compiler can miss them.
MaybeDiagnosis device_name_in_host_compile(std::string_view name, const Match& match) {
  const bool is_of_device = is_listed(name, "threadIdx blockIdx blockDim gridDim __syncthreads __syncwarp __global__");
  if (!is_of_device || contains(match.line, "is undefined")) return std::nullopt;

  return Diagnosis{
      Kind::build_setup, "Device code has reached the host compiler, which does not know CUDA's names.",
      fmt::format("Compile the file with nvcc (name it .cu, or use -x cu; in CMake, LANGUAGE CUDA), or keep "
                  "the header that uses {} out of C++ files.",
                  name)};
}

MaybeDiagnosis unversioned_function_type(std::string_view name, const Evidence& evidence) {
  if (!name.starts_with("PFN_cu") || contains(name, "_v") ||
      (evidence.cuda.known() && evidence.cuda < first_with_only_versioned_types)) {
    return std::nullopt;
  }
  return Diagnosis{
      Kind::removed_api, "From CUDA 13.0 on, cudaTypedefs.h has the PFN_ types only under versioned names.",
      fmt::format(
          "Write {}_vNNNN with the number that cudaTypedefs.h gives it, or build with a toolkit before CUDA 13.0.",
          excerpt(name, 80))};
}

MaybeDiagnosis lost_include(std::string_view name, const Evidence& evidence) {
  const DeclaringHeader* header = header_declaring(name);
  if (header == nullptr || (header->header == "unistd.h" && evidence.is_on_windows())) return std::nullopt;

  // The message leaves the name out, so that all the names of one header are one finding.
  return Diagnosis{Kind::missing_include,
                   fmt::format("The code needs <{}> and does not include it. Older compilers and toolkits often "
                               "brought it in through another header.",
                               header->header),
                   fmt::format("Add #include <{0}> to the file that uses {1}, or give the compiler -include {0}.",
                               header->header, name)};
}

// The sorts of message in which a name of the table of removed APIs can stand.
enum class NameUse { plain, member, template_name };

bool fits(const RemovedApi& api, NameUse use, std::string_view line) {
  switch (api.kind) {
    case ApiKind::field: return use == NameUse::member && contains(line, api.owner);
    case ApiKind::type_template: return use == NameUse::template_name;
    case ApiKind::header:
    case ApiKind::signature:
    case ApiKind::symbol_call:
    case ApiKind::device_call:
    case ApiKind::ptx_instruction: return false;
    default: return use != NameUse::member;
  }
}

MaybeDiagnosis unknown_name(std::string_view name, NameUse use, const Match& match, const Evidence& evidence) {
  if (name.empty()) return std::nullopt;

  const RemovedApi* api = find_removed_api(name);
  if (api != nullptr && fits(*api, use, match.line) && api->is_missing_in(evidence.cuda)) {
    return removed_api(*api, name, evidence);
  }
  if (use == NameUse::member) return std::nullopt;

  // A host function that a kernel calls is declared, but "undefined in device code".
  if (MaybeDiagnosis found = lost_include(name, evidence); found && !contains(match.line, "in device code"))
    return found;
  if (MaybeDiagnosis found = name_of_newer_standard(name)) return found;
  if (MaybeDiagnosis found = name_of_newer_toolkit(name, evidence)) return found;
  if (MaybeDiagnosis found = device_name_in_host_compile(name, match)) return found;
  if (MaybeDiagnosis found = unversioned_function_type(name, evidence)) return found;
  if (MaybeDiagnosis found = removed_from_pytorch(name)) return found;
  if (MaybeDiagnosis found = intrinsic_of_newer_gpu(name)) return found;
  return name_missing_on_windows(name, evidence);
}

// Thrust and CUB put their names in an inline namespace that holds their version, and compilers print it.
MaybeDiagnosis unknown_member(std::string_view scope, std::string_view name, const Match& match,
                              const Evidence& evidence) {
  const std::size_t inline_namespace = std::min(scope.find("::THRUST_"), scope.find("::CUB_"));
  const std::string_view outer = scope.substr(0, std::min(inline_namespace, scope.find("::_V_")));

  if (MaybeDiagnosis found = unknown_name(fmt::format("{}::{}", outer, name), NameUse::plain, match, evidence))
    return found;
  return unknown_name(name, NameUse::member, match, evidence);
}

std::string_view quoted_name_before(const Match& match) { return name_before(trim(match.before, "'\"")); }

// The judges are named for where the pattern has the name, and its scope.

MaybeDiagnosis judge_name_in_pattern(const Match& match, const Evidence& evidence) {
  return unknown_name(match.second.empty() ? match.first : match.second, NameUse::plain, match, evidence);
}

MaybeDiagnosis judge_name_before(const Match& match, const Evidence& evidence) {
  return unknown_name(quoted_name_before(match), NameUse::plain, match, evidence);
}

MaybeDiagnosis judge_template_before(const Match& match, const Evidence& evidence) {
  return unknown_name(quoted_name_before(match), NameUse::template_name, match, evidence);
}

MaybeDiagnosis judge_member_in_pattern(const Match& match, const Evidence& evidence) {
  return unknown_name(match.first, NameUse::member, match, evidence);
}

MaybeDiagnosis judge_scope_then_name(const Match& match, const Evidence& evidence) {
  return unknown_member(match.first, match.second, match, evidence);
}

MaybeDiagnosis judge_name_then_scope(const Match& match, const Evidence& evidence) {
  return unknown_member(match.second, match.first, match, evidence);
}

MaybeDiagnosis judge_name_before_scope(const Match& match, const Evidence& evidence) {
  return unknown_member(match.first, quoted_name_before(match), match, evidence);
}

// cl.exe quotes the member and then its scope, in every language.
MaybeDiagnosis judge_msvc_member(const Match& match, const Evidence& evidence) {
  static const logs::Pattern two_names(R"(['"](\w+)['"].*?['"]([\w:]+)['"])");
  const auto groups = two_names.find(match.first);
  return groups ? unknown_member((*groups)[2], (*groups)[1], match, evidence) : std::nullopt;
}

// nvcc's front end names the function only in the line of source that it prints next.
MaybeDiagnosis judge_changed_parameters(const Match& match, const Evidence& evidence) {
  const std::string_view next_lines = match.after.substr(0, match.after.find('\n', match.after.find('\n') + 1));

  for (const RemovedApi& api : all_removed_apis()) {
    if (api.kind != ApiKind::signature || !api.is_missing_in(evidence.cuda)) continue;
    if (!contains(match.line, api.name) && !contains(next_lines, api.name)) continue;

    const bool is_about_location = contains(match.line, "emLocation");
    if (!is_about_location || api.group == ApiGroup::managed_memory) return removed_api(api, api.name, evidence);
  }
  return std::nullopt;
}

// The message may stand far from the call, but only these functions have changed to take a location.
MaybeDiagnosis judge_memory_location(const Match& match, const Evidence& evidence) {
  if (MaybeDiagnosis found = judge_changed_parameters(match, evidence)) return found;

  const RemovedApi* api = find_removed_api("cudaMemAdvise");
  const bool converts_device_number = contains(match.before, "int");
  if (!converts_device_number || !api->is_missing_in(evidence.cuda) || evidence.output.has("cudamemadvise") ||
      evidence.output.has("cudamemprefetchasync")) {
    return std::nullopt;
  }
  return removed_api(*api, "cudaMemAdvise and cudaMemPrefetchAsync", evidence);
}

MaybeDiagnosis removed_of_kind(ApiKind kind, std::string_view name, const Evidence& evidence) {
  const RemovedApi* api = find_removed_api(name);
  if (api == nullptr || api->kind != kind || !api->is_missing_in(evidence.cuda)) return std::nullopt;
  return removed_api(*api, name, evidence);
}

MaybeDiagnosis judge_host_call_on_device(const Match& match, const Evidence& evidence) {
  if (MaybeDiagnosis found = cublas_on_device(match.first, evidence)) return found;
  return removed_of_kind(ApiKind::device_call, match.first, evidence);
}

constexpr auto name_rows = std::to_array<Signature>({
    {"identifier '{}' is undefined", "e.cu(6): error: identifier \"cudaThreadSynchronize\" is undefined",
     Kind::removed_api, judge_name_in_pattern},
    {" is not a template", "e.cu(3): error: texture is not a template", Kind::removed_api, judge_template_before},
    {"' has no member '{}'", "e.cu(6): error: class \"cudaDeviceProp\" has no member \"clockRate\"", Kind::removed_api,
     judge_member_in_pattern},
    {"namespace '{}' has no member '{}'", "e.cu(4): error: namespace \"std\" has no member \"uintptr_t\"",
     Kind::missing_include, judge_scope_then_name},
    {"namespace '{}' has no member class '{}'",
     "e.cu(7): error: namespace \"thrust\" has no member class \"unary_function\"", Kind::removed_api,
     judge_scope_then_name},

    {"incomplete type '{}<", "e.cu(7): error: incomplete type \"thrust::pair<int, int>\" is not allowed",
     Kind::missing_include,
     [](const Match& match, const Evidence& evidence) { return lost_include(match.first, evidence); }},

    {"' was not declared in this scope", "h.cpp:5:66: error: 'FLT_MAX' was not declared in this scope",
     Kind::missing_include, judge_name_before},
    {"' does not name a type", "h.cpp:1:12: error: 'uint32_t' does not name a type", Kind::missing_include,
     judge_name_before},
    {"' has not been declared", "h.cpp:1:8: error: 'int64_t' has not been declared", Kind::missing_include,
     judge_name_before},
    {"' in namespace '{}' does not name",
     "h.cpp:4:48: error: 'vector' in namespace 'std' does not name a template type", Kind::missing_include,
     judge_name_before_scope},
    {"' is not a member of '{}'", "h.cpp:5:179: error: 'numeric_limits' is not a member of 'std'",
     Kind::missing_include, judge_name_before_scope},
    {" has no member named '{}'", "h.cpp:5:56: error: 'struct cudaDeviceProp' has no member named 'clockRate'",
     Kind::removed_api, judge_member_in_pattern},

    {"use of undeclared identifier '{}'", "h.cpp:5:66: error: use of undeclared identifier 'FLT_MAX'",
     Kind::missing_include, judge_name_in_pattern},
    {"unknown type name '{}'", "h.cpp:1:12: error: unknown type name 'uint32_t'", Kind::missing_include,
     judge_name_in_pattern},
    {" named '{}' in namespace '{}'", "h.cpp:5:163: error: no member named 'sort' in namespace 'std'",
     Kind::missing_include, judge_name_then_scope},
    {"no member named '{}' in '{}'", "h.cpp:5:56: error: no member named 'clockRate' in 'cudaDeviceProp'",
     Kind::removed_api, judge_name_then_scope},

    {"error c3861: {}'{}'", "h.cpp(5): error C3861: 'cudaThreadExit': identifier not found", Kind::removed_api,
     judge_name_in_pattern},
    {"error c2065: {}'{}'", "h.cpp(5): error C2065: 'M_PI': undeclared identifier", Kind::not_portable,
     judge_name_in_pattern},
    {"error c2039: {}", "h.cpp(5): error C2039: 'clockRate': is not a member of 'cudaDeviceProp'", Kind::removed_api,
     judge_msvc_member},

    {"too few arguments", "e.cu(6): error: too few arguments in function call\n  cuCtxCreate_v4(&c,0,0);",
     Kind::removed_api, judge_changed_parameters},
    {"too many arguments",
     "e.cu(6): error: too many arguments in function call\n  cudaMemcpyBatchAsync(d,s,z,n,a,i,1,&f,0);",
     Kind::removed_api, judge_changed_parameters},
    {"no matching function for call to 'cu", "h.cpp:5:109: error: no matching function for call to 'cudaMemAdvise'",
     Kind::removed_api, judge_changed_parameters},
    {"error c2660", "h.cpp(5): error C2660: 'cuCtxCreate_v4': function does not take 3 arguments", Kind::removed_api,
     judge_changed_parameters},
    {"'cudamemlocation'", "h.cpp:5:154: error: could not convert '0' from 'int' to 'cudaMemLocation'",
     Kind::removed_api, judge_memory_location},
    {"calling a __host__ function('{}'",
     "k.cu(1): error: calling a __host__ function(\"cudaDeviceSynchronize\") from a __global__ function(\"k\") is not "
     "allowed",
     Kind::removed_api, judge_host_call_on_device},
    {"instruction '{}' without '.sync' is not supported",
     "ptxas w.ptx, line 33; error   : Instruction 'shfl' without '.sync' is not supported on .target sm_70 and higher "
     "from PTX ISA version 6.4",
     Kind::removed_api,
     [](const Match& match, const Evidence& evidence) {
       return removed_of_kind(ApiKind::ptx_instruction, match.first, evidence);
     }},
});

}  // namespace

Signatures name_signatures() { return name_rows; }

}  // namespace shim::diagnose
