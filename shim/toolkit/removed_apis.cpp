// Looks names up in the table of removed APIs, and puts its rows into words.
#include "toolkit/removed_apis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace shim {
namespace {

struct GroupNames {
  ApiGroup group;
  std::string_view name;
  std::string_view description;
};

constexpr auto api_groups = std::to_array<GroupNames>({
    {ApiGroup::thread_functions, "thread-functions", "the cudaThread functions"},
    {ApiGroup::device_properties, "device-properties", "removed fields of cudaDeviceProp"},
    {ApiGroup::pointer_attributes, "pointer-attributes", "removed fields of cudaPointerAttributes"},
    {ApiGroup::contexts, "contexts", "the old cuCtxCreate"},
    {ApiGroup::managed_memory, "managed-memory", "advice and prefetches by device number"},
    {ApiGroup::graphs, "graphs", "the old graph calls"},
    {ApiGroup::versioned_names, "versioned-names", "names that end in _v2"},
    {ApiGroup::batched_copies, "batched-copies", "the old batched copies"},
    {ApiGroup::launches, "launches", "the old launch calls"},
    {ApiGroup::symbol_names, "symbol-names", "device variables that are named by a string"},
    {ApiGroup::cooperative_groups, "cooperative-groups", "removed parts of cooperative groups"},
    {ApiGroup::enumerators, "enumerators", "removed enumerators"},
    {ApiGroup::intrinsics, "intrinsics", "renamed intrinsics"},
    {ApiGroup::own_atomics, "own-atomics", "room for the project's own atomicAdd for doubles"},
    {ApiGroup::unmasked_warp, "unmasked-warp", "shuffles and votes without a mask"},
    {ApiGroup::texture_references, "texture-references", "texture references"},
    {ApiGroup::surface_references, "surface-references", "surface references"},
    {ApiGroup::dynamic_parallelism, "dynamic-parallelism", "the old dynamic parallelism"},
    {ApiGroup::profiler, "profiler", "the command-line profiler"},
    {ApiGroup::version_macro, "version-macro", "the macro __CUDACC_VER__"},
    {ApiGroup::headers, "headers", "removed headers"},
    {ApiGroup::indirect_includes, "indirect-includes", "headers that are no longer included indirectly"},
    {ApiGroup::thrust, "thrust", "removed names of Thrust"},
    {ApiGroup::thrust_tuples, "thrust-tuples", "Thrust's tuple of ten types"},
    {ApiGroup::cub, "cub", "removed names of CUB"},
    {ApiGroup::sample_helpers, "sample-helpers", "the helper headers of the CUDA samples"},
    {ApiGroup::cublas, "cublas", "removed parts of cuBLAS"},
    {ApiGroup::cudnn, "cudnn", "cuDNN 7's choice of an algorithm"},
    {ApiGroup::cufft, "cufft", "removed parts of cuFFT"},
    {ApiGroup::cusolver, "cusolver", "removed parts of cuSOLVER"},
    {ApiGroup::cusparse, "cusparse", "the old cuSPARSE calls"},
    {ApiGroup::npp, "npp", "the old NPP calls"},
    {ApiGroup::nvtx, "nvtx", "NVTX 2"},
});

const GroupNames& names_of_group(ApiGroup group) { return *std::ranges::find(api_groups, group, &GroupNames::group); }

bool is_in_family(std::string_view pattern, std::string_view name) {
  if (pattern.empty()) return name.empty();
  if (pattern.front() == '*') {
    return is_in_family(pattern.substr(1), name) || (!name.empty() && is_in_family(pattern, name.substr(1)));
  }

  const bool first_fits = !name.empty() && (pattern.front() == '?' || pattern.front() == name.front());
  return first_fits && is_in_family(pattern.substr(1), name.substr(1));
}

// An audit looks up every identifier of a project, so exact names are hashed and only families are tried in turn.
struct RemovedApiIndex {
  std::unordered_map<std::string_view, const RemovedApi*> names;
  std::vector<const RemovedApi*> families;
};

RemovedApiIndex index_removed_apis() {
  RemovedApiIndex index;
  for (const RemovedApi& api : all_removed_apis()) {
    if (api.name.find_first_of("?*") == std::string_view::npos) {
      index.names.emplace(api.name, &api);
    } else {
      index.families.push_back(&api);
    }
  }
  return index;
}

std::vector<RemovedApi> join_removed_apis() {
  std::vector<RemovedApi> rows;
  for (const std::span<const RemovedApi> half : {removed_runtime_apis(), removed_library_apis()}) {
    rows.insert(rows.end(), half.begin(), half.end());
  }
  return rows;
}

}  // namespace

std::span<const RemovedApi> all_removed_apis() {
  static const std::vector<RemovedApi> rows = join_removed_apis();
  return rows;
}

const RemovedApi* find_removed_api(std::string_view name) {
  static const RemovedApiIndex index = index_removed_apis();
  if (const auto exact = index.names.find(name); exact != index.names.end()) return exact->second;

  for (const RemovedApi* family : index.families) {
    if (!is_in_family(family->name, name)) continue;
    const auto has_name = [&](std::string_view kept) { return is_in_family(kept, name); };
    return std::ranges::any_of(kept_library_apis(), has_name) ? nullptr : family;
  }
  return nullptr;
}

std::vector<ApiGroup> all_api_groups() {
  std::vector<ApiGroup> groups;
  groups.reserve(api_groups.size());
  for (const GroupNames& names : api_groups) groups.push_back(names.group);
  return groups;
}

std::string_view name_of(ApiGroup group) { return names_of_group(group).name; }

std::string_view describe(ApiGroup group) { return names_of_group(group).description; }

std::string describe_removal(const RemovedApi& api, std::string_view name) {
  const std::string release = to_string(api.removed_in);
  if (api.from_gpu != 0) {
    return fmt::format("{} without a mask does not exist on compute capability {}.{} and later.", name,
                       api.from_gpu / 10, api.from_gpu % 10);
  }
  if (api.group == ApiGroup::texture_references) {
    return fmt::format("Texture references (texture<>, cudaBindTexture) were removed in CUDA {}.", release);
  }
  if (api.group == ApiGroup::surface_references) {
    return fmt::format("Surface references (surface<>, cudaBindSurfaceToArray) were removed in CUDA {}.", release);
  }

  if (api.group == ApiGroup::cudnn) return fmt::format("{} was removed in cuDNN 8.", name);

  switch (api.kind) {
    case ApiKind::field: return fmt::format("{}::{} was removed in CUDA {}.", api.owner, name, release);
    case ApiKind::signature: return fmt::format("The parameters of {} changed in CUDA {}.", name, release);
    case ApiKind::symbol_call:
      return fmt::format("{} compiles with a string as its symbol, but has failed with one since CUDA {}.", name,
                         release);
    case ApiKind::device_call: return fmt::format("Calling {} in device code was removed in CUDA {}.", name, release);
    case ApiKind::indirect_include:
      return fmt::format("{} needs <{}>, which the toolkit's headers no longer include from CUDA {} on.", name,
                         api.replacement, release);
    default: return fmt::format("{} was removed in CUDA {}.", name, release);
  }
}

std::string describe_replacement(const RemovedApi& api) {
  if (api.kind == ApiKind::signature) return fmt::format("Give it {}", api.replacement);

  const bool names_header = api.kind == ApiKind::indirect_include || (api.kind == ApiKind::header && api.is_rename());
  return names_header ? fmt::format("Include <{}>", api.replacement) : fmt::format("Use {}", api.replacement);
}

}  // namespace shim
