// The one table of the APIs and headers that CUDA releases removed or changed. explain, audit, fix and compat read it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "command/version.hpp"

namespace shim {

// What sort of thing was removed, which tells a reader of source code where its name counts as a use.
enum class ApiKind {
  function,          // A function that is called from the host.
  device_function,   // A function that is called from device code. Names such as `saturate` are often a project's own.
  field,             // A member of the struct that `owner` names.
  enumerator,        // A constant of an enum.
  macro,             // A preprocessor macro.
  type,              // A struct, class or typedef.
  type_template,     // A class template whose name is a common word, so it counts only before `<`.
  header,            // A file, named as in `#include`.
  signature,         // A function that still exists with other parameters.
  symbol_call,       // A function that once took the name of a device variable as a string, and now fails with one.
  device_call,       // A host function that device code can no longer call.
  ptx_instruction,   // An instruction of inline PTX, which now exists only with `.sync` after this name.
  indirect_include,  // A name whose header, `replacement`, the toolkit's own headers no longer include.
};

// APIs that went for the same reason. Records and summaries name the groups that a build used.
enum class ApiGroup {
  thread_functions,
  device_properties,
  pointer_attributes,
  contexts,
  managed_memory,
  graphs,
  versioned_names,
  batched_copies,
  launches,
  symbol_names,
  cooperative_groups,
  enumerators,
  intrinsics,
  own_atomics,
  unmasked_warp,
  texture_references,
  surface_references,
  dynamic_parallelism,
  profiler,
  version_macro,
  headers,
  indirect_includes,
  thrust,
  thrust_tuples,
  cub,
  sample_helpers,
  cublas,
  cudnn,
  cufft,
  cusolver,
  cusparse,
  npp,
  nvtx,
};

// What can be done about a use of the API without a person.
enum class ApiCure {
  none,         // A person must rewrite the code.
  compat,       // The setting `compat` restores it.
  rename,       // `replacement` means exactly the same, so `fix` may write it; `compat` restores it too.
  rename_only,  // `fix` may write `replacement`, but `compat` does not restore it.
};

// One removed name, or a family of them.
struct RemovedApi {
  std::string_view name;  // Qualified where it has a namespace. In a family, `?` is any one character and `*` any text.
  ApiKind kind = ApiKind::function;
  Version removed_in;  // The first release that lacks it.
  ApiGroup group = ApiGroup::headers;
  ApiCure cure = ApiCure::none;

  // For a rename, exactly the name or header to write. For a changed signature, words that follow "Give it".
  // Otherwise words that follow "Use".
  std::string_view replacement;

  std::string_view owner = {};  // The struct of a field.

  // For a changed signature, the fewest arguments that today's function takes, if the old one took fewer. It is 0
  // where the count does not tell the two apart.
  int fewest_arguments = 0;

  // The API is missing only when compiling for this compute capability or a later one. It is 0 for all of them.
  int from_gpu = 0;

  // For a changed signature without `fewest_arguments`, the count that marks a call as old, if there is one.
  int old_arguments = 0;

  int symbol_argument = 0;  // Which argument of a `symbol_call` is the symbol, counted from 0.

  bool is_rename() const { return cure == ApiCure::rename || cure == ApiCure::rename_only; }
  bool is_restored() const { return cure == ApiCure::compat || cure == ApiCure::rename; }

  // No header can restore it, so the preprocessed text must be changed.
  bool needs_rewriting() const { return kind == ApiKind::ptx_instruction || kind == ApiKind::symbol_call; }

  // A release that is not known may lack anything.
  bool is_missing_in(Version release) const { return !release.known() || release >= removed_in; }
};

// Every row: those of the runtime and driver, then those of the libraries.
std::span<const RemovedApi> all_removed_apis();

// The row for a name as source code spells it, such as `cudaThreadExit`, `cub::Sum` or `nvToolsExt.h`, or null. A field
// is found by its own name. The caller checks `kind`, since `clockRate` or `texture` can be anybody's name.
const RemovedApi* find_removed_api(std::string_view name);

std::vector<ApiGroup> all_api_groups();

// The group's name in records and JSON, as `texture-references`.
std::string_view name_of(ApiGroup group);

// The group in words, for the middle of a sentence: "texture references".
std::string_view describe(ApiGroup group);

// "cudaDeviceProp::clockRate was removed in CUDA 13.0." `name` is the spelling that was used, which matters in a
// family.
std::string describe_removal(const RemovedApi& api, std::string_view name);

// "Use cudaDeviceSynchronize", without a full stop so that the caller can add an alternative.
std::string describe_replacement(const RemovedApi& api);

// The two halves of the table, in removed_runtime_apis.cpp and removed_library_apis.cpp.
std::span<const RemovedApi> removed_runtime_apis();
std::span<const RemovedApi> removed_library_apis();

// The names, or families, that fit a family of the table but were not removed.
std::span<const std::string_view> kept_library_apis();

}  // namespace shim
