#include "sources/api_uses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "sources/conditions.hpp"
#include "text/words.hpp"
#include "toolkit/releases.hpp"

namespace shim::sources {
namespace {

constexpr std::size_t max_include_depth = 200;

// Helper headers test these include guards of the toolkit to learn which libraries are in use.
struct ToolkitGuard {
  std::string_view macro;
  std::string_view header;  // How the names start of the headers that define it.
};

constexpr ToolkitGuard toolkit_guards[] = {
    {"__CUDA_RUNTIME_H__", "cuda_runtime.h"},
    {"__DRIVER_TYPES_H__", "cuda_runtime"},
    {"__cuda_cuda_h__", "cuda.h"},
    {"CUBLAS_API_H_", "cublas"},
    {"_CUFFT_H_", "cufft"},
    {"CUSPARSEAPI", "cusparse"},
    {"CURAND_H_", "curand"},
    {"CUSOLVER_COMMON_H_", "cusolver"},
    {"NV_NPPIDEFS_H", "npp"},
};

// The macros that the compiler and the toolkit define in one pass, where `gpu` is 0 for the host's. An empty value
// stands for a macro that is not defined.
std::map<std::string_view, std::string> predefined_macros(const Compilation& compilation, int gpu) {
  const Version cuda = compilation.cuda;
  const std::string release = std::to_string(cuda.major * 1000 + cuda.minor * 10);
  const auto under_nvcc = [&](int value) { return compilation.is_cuda ? std::to_string(value) : ""; };
  return {{"CUDART_VERSION", release},
          {"CUDA_VERSION", release},
          {"__CUDACC__", under_nvcc(1)},
          {"__NVCC__", under_nvcc(1)},
          {"__CUDACC_VER_MAJOR__", under_nvcc(cuda.major)},
          {"__CUDACC_VER_MINOR__", under_nvcc(cuda.minor)},
          {"__CUDA_ARCH__", gpu == 0 ? "" : std::to_string(gpu * 10)}};
}

// What can be said of a macro that neither the command nor the project's own files define.
MacroState outside_macro(std::string_view name, Version cuda) {
  const bool is_of_other_compiler =
      starts_with_any(name, {"__HIP", "__HCC", "__APPLE__", "__CUDACC_RTC", "__DEVICE_EMULATION__", "__INTELLISENSE__",
                             "__arm__", "__aarch64__", "DOXYGEN"});
  if (is_of_other_compiler) return {false};

  // Code tests a library's version to keep its old calls from new releases, so on a recent toolkit it counts as new.
  const bool is_of_library = starts_with_any(
      name, {"THRUST_", "CUB_", "CCCL_", "CUSPARSE_", "CUBLAS_", "CUSOLVER_", "CUFFT_", "NPP_", "CUDNN_"});
  const bool is_version = contains(name, "_VER") || name.ends_with("_MAJOR");
  return is_of_library && is_version && cuda.major >= 12 ? MacroState{true, "99999999"} : MacroState{};
}

// One pass of the preprocessor over the outlines of a source and its headers.
class PreprocessorPass {
 public:
  PreprocessorPass(SourceTree& tree, const Compilation& compilation, int gpu, TranslationUnit& unit)
      : tree_(tree),
        compilation_(compilation),
        gpu_(gpu),
        unit_(unit),
        predefined_(predefined_macros(compilation, gpu)) {
    for (const auto& [name, value] : predefined_) macros_[name] = {!value.empty(), value};
    for (const ToolkitGuard& guard : toolkit_guards) macros_[guard.macro] = {false};
    if (compilation.is_cuda) define_guards_of("cuda_runtime.h", true);
    for (const std::string_view definition : compilation.definitions) {
      const std::size_t equals = definition.find('=');
      macros_[definition.substr(0, equals)] = {true, equals == std::string::npos ? "1" : definition.substr(equals + 1)};
    }
  }

  void run(const SourceFile& source) {
    source_ = &source;
    for (const std::string& name : compilation_.forced_headers) {
      if (const SourceFile* header = tree_.find_header(source, name, compilation_.include_folders))
        walk(*header, nullptr, 0);
    }
    walk(source, nullptr, 0);
    for (const Candidate& candidate : candidates_) {
      if (const auto doubt = judge(candidate)) add_use(candidate, *doubt);
    }
  }

  // Whether a pass for a GPU could find anything more.
  bool depends_on_gpu() const { return depends_on_gpu_; }

 private:
  using Kind = Landmark::Kind;

  // An open #if. Its `doubt` is the innermost condition that could not be decided, here or further out.
  struct Branch {
    bool is_active = true;
    bool is_settled = false;  // An earlier branch was taken for sure, or the whole #if is skipped.
    const Landmark* doubt = nullptr;
  };

  // A name that is a use unless the rest of the compile shows otherwise.
  struct Candidate {
    const SourceFile* file;
    const Landmark* landmark;
    const Landmark* doubt;
  };

  MacroState macro(std::string_view name) {
    depends_on_gpu_ |= name == "__CUDA_ARCH__";
    const auto found = macros_.find(name);
    return found == macros_.end() ? outside_macro(name, compilation_.cuda) : found->second;
  }

  void define_guards_of(std::string_view header, bool is_sure) {
    for (const ToolkitGuard& guard : toolkit_guards) {
      if (!header.starts_with(guard.header) || macros_[guard.macro].defined == true) continue;
      macros_[guard.macro] = is_sure ? MacroState{true, "1"} : MacroState{};
    }
  }

  void enter(Branch& branch, const Landmark& condition) {
    branch.is_active = !branch.is_settled;
    if (branch.is_settled) return;

    const bool is_open_guard = condition.kind == Kind::guard && !macro(condition.name).defined;
    const auto lookup = [this](std::string_view name) { return macro(name); };
    const std::optional<bool> holds = is_open_guard ? true : evaluate_condition(condition.text, lookup);
    branch.is_active = holds != false;
    branch.is_settled = holds == true;
    if (!holds) branch.doubt = &condition;
  }

  // A macro that a file defines on any of its branches is the project's own, so no outside header can have set it.
  // Names with a leading underscore belong to the compiler.
  void note_own_macros(const SourceFile& file) {
    for (const Landmark& landmark : file.outline.landmarks) {
      if (landmark.kind != Kind::define || landmark.name.starts_with('_')) continue;
      if (!outside_macro(landmark.name, compilation_.cuda).defined)
        macros_.try_emplace(landmark.name, MacroState{false});
    }
  }

  void walk(const SourceFile& file, const Landmark* doubt, std::size_t depth) {
    // A header that was first reached in doubt is read once more when it is reached for sure.
    const auto [visit, is_new] = visited_.try_emplace(&file, doubt == nullptr);
    if ((!is_new && (visit->second || doubt != nullptr)) || depth > max_include_depth) return;
    visit->second = doubt == nullptr;
    unit_.files.insert(&file);
    has_own_cub_ = has_own_cub_ || file.path.ends_with("util_namespace.cuh");

    note_own_macros(file);

    std::vector<Branch> open{{.doubt = doubt}};
    for (const Landmark& landmark : file.outline.landmarks) {
      if (landmark.kind == Kind::opening || landmark.kind == Kind::guard) {
        open.push_back({.is_settled = !open.back().is_active, .doubt = open.back().doubt});
        enter(open.back(), landmark);
      } else if (landmark.kind == Kind::alternative) {
        if (open.size() > 1) enter(open.back(), landmark);
      } else if (landmark.kind == Kind::closing) {
        if (open.size() > 1) open.pop_back();
      } else if (open.back().is_active) {
        note({&file, &landmark, open.back().doubt}, depth);
      }
    }
  }

  void note(const Candidate& found, std::size_t depth) {
    const Landmark& landmark = *found.landmark;
    const bool is_sure = found.doubt == nullptr;
    switch (landmark.kind) {
      case Kind::define: macros_[landmark.name] = is_sure ? MacroState{true, landmark.text} : MacroState{}; break;
      case Kind::undefine: macros_[landmark.name] = is_sure ? MacroState{false} : MacroState{}; break;
      case Kind::own_name: own_names_.insert(landmark.name); break;
      case Kind::namesake: namesakes_.insert(landmark.name); break;
      case Kind::variable: variables_[landmark.text].insert(landmark.name); break;
      case Kind::include: include(found, depth); break;
      default:
        depends_on_gpu_ |= landmark.api->from_gpu != 0 || landmark.api->kind == ApiKind::device_call;
        candidates_.push_back(found);
    }
  }

  void include(const Candidate& found, std::size_t depth) {
    const std::string& name = found.landmark->name;
    if (const SourceFile* header = tree_.find_header(*found.file, name, compilation_.include_folders)) {
      return walk(*header, found.doubt, depth + 1);
    }
    included_.insert(name);
    define_guards_of(name, found.doubt == nullptr);
    if (found.doubt == nullptr) unit_.outside_headers.insert(name);
    if (found.landmark->api != nullptr) candidates_.push_back(found);
  }

  // `<cfloat>` and `<float.h>` serve alike.
  bool includes(std::string_view header) const {
    const bool has_c_twin = header.starts_with('c') && included_.contains(std::string(header.substr(1)) + ".h");
    return has_c_twin || included_.contains(header);
  }

  bool concerns_this_pass(const RemovedApi& api) const {
    const bool needs_nvcc = api.kind == ApiKind::device_function || api.kind == ApiKind::indirect_include ||
                            api.group == ApiGroup::version_macro;
    if (!api.is_missing_in(compilation_.cuda) || (needs_nvcc && !compilation_.is_cuda)) return false;
    return gpu_ >= api.from_gpu && (gpu_ != 0 || api.kind != ApiKind::device_call);
  }

  // A call whose symbol is a single name counts only if that name is a macro for a string.
  bool passes_variable_as_symbol(const Landmark& use) const {
    if (use.api->kind != ApiKind::symbol_call || use.kind != Kind::use || use.text.empty()) return false;
    const auto macro = macros_.find(use.text);
    return macro == macros_.end() || !macro->second.body.starts_with('"');
  }

  // The result is empty if the name is no use after all, and else the doubt about it.
  std::optional<std::string> judge(const Candidate& candidate) const {
    const Landmark& use = *candidate.landmark;
    const RemovedApi& api = *use.api;
    if (!concerns_this_pass(api) || (api.group == ApiGroup::cub && has_own_cub_)) return std::nullopt;

    const auto owners = variables_.find(api.owner);
    const bool has_owner = api.kind == ApiKind::field && owners != variables_.end();
    const bool is_of_owner = has_owner && owners->second.contains(use.text);
    const auto own_macro = macros_.find(use.name);
    const bool is_own_macro = own_macro != macros_.end() && own_macro->second.defined != false;
    if (is_own_macro || (own_names_.contains(use.name) && !is_of_owner)) return std::nullopt;
    if (api.kind == ApiKind::field && !has_owner) return std::nullopt;
    if (api.kind == ApiKind::indirect_include && includes(api.replacement)) return std::nullopt;
    if (passes_variable_as_symbol(use)) return std::nullopt;

    const bool knows_locations = variables_.contains("cudaMemLocation") || variables_.contains("CUmemLocation");
    if (api.kind == ApiKind::signature && api.group == ApiGroup::managed_memory && knows_locations) return std::nullopt;

    if (candidate.doubt != nullptr) return fmt::format("under a condition on `{}`", candidate.doubt->text);
    if (use.kind == Kind::macro_use) return fmt::format("if the macro {} is used", use.text);
    if (namesakes_.contains(use.name)) return "unless it means the variable of that name";
    if (lacks_namespace(api, use.name)) return fmt::format("if it means {}", api.name);
    if (api.group == ApiGroup::sample_helpers) return "unless an include folder outside the project has it";

    // A header's device code is often never used, and a vote is refused only when it reaches ptxas.
    const bool is_in_header = candidate.file != source_ && api.from_gpu != 0;
    const bool fails_only_if_called = is_in_header && (use.is_in_template || !use.name.starts_with("__shfl"));
    if (api.kind == ApiKind::ptx_instruction || fails_only_if_called) return "if a kernel calls this code";
    if (api.kind == ApiKind::indirect_include) return "unless another header includes it";
    if (api.kind == ApiKind::field && !is_of_owner) return fmt::format("if `{}` is a {}", use.text, api.owner);
    return "";
  }

  void add_use(const Candidate& candidate, std::string doubt) {
    const Landmark& use = *candidate.landmark;
    unit_.uses.push_back({use.api, use.name, candidate.file, use.line, use.offset, std::move(doubt)});
  }

  SourceTree& tree_;
  const Compilation& compilation_;
  int gpu_;
  TranslationUnit& unit_;
  const SourceFile* source_ = nullptr;

  const std::map<std::string_view, std::string> predefined_;
  std::unordered_map<std::string_view, MacroState> macros_;
  std::unordered_map<const SourceFile*, bool> visited_;  // The value says whether it was reached for sure.
  std::set<std::string_view> included_;
  std::set<std::string_view> own_names_;
  std::set<std::string_view> namesakes_;
  std::map<std::string_view, std::set<std::string_view>> variables_;  // By their type.
  std::vector<Candidate> candidates_;
  bool depends_on_gpu_ = false;
  bool has_own_cub_ = false;  // The project brings a copy of CUB, which still has its old names.
};

// Of the uses at one place, the one with the least doubt stays.
void keep_each_place_once(std::vector<ApiUse>& uses) {
  const auto order = [](const ApiUse& use) { return std::tie(use.file->path, use.offset, use.doubt); };
  std::sort(uses.begin(), uses.end(), [&](const ApiUse& a, const ApiUse& b) { return order(a) < order(b); });

  const auto same_place = [](const ApiUse& a, const ApiUse& b) { return a.file == b.file && a.offset == b.offset; };
  uses.erase(std::unique(uses.begin(), uses.end(), same_place), uses.end());
}

}  // namespace

bool lacks_namespace(const RemovedApi& api, std::string_view name) {
  return contains(api.name, "::") && !contains(name, "::");
}

TranslationUnit read_translation_unit(SourceTree& tree, const std::string& path, const Compilation& compilation) {
  TranslationUnit unit;
  const SourceFile& source = tree.read(path);
  PreprocessorPass host(tree, compilation, 0, unit);
  host.run(source);

  if (compilation.is_cuda && host.depends_on_gpu()) {
    std::set<int> gpus(compilation.gpus.begin(), compilation.gpus.end());
    if (gpus.empty()) gpus.insert(release_of(compilation.cuda).default_gpu);
    for (const int gpu : gpus) PreprocessorPass(tree, compilation, gpu, unit).run(source);
  }

  keep_each_place_once(unit.uses);
  return unit;
}

}  // namespace shim::sources
