#include "msbuild/needs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/regex.hpp>
#include <span>

#include "text/words.hpp"
#include "toolkit/toolkit.hpp"

namespace shim::msbuild {
namespace {

using Use = ToolkitPath::Use;

// A setting that lists folders to search.
struct FolderSetting {
  std::string_view type;  // Empty for a property.
  std::string_view name;
  Use use;
};

constexpr FolderSetting folder_settings[] = {
    {"", "IncludePath", Use::headers},
    {"", "ExternalIncludePath", Use::headers},
    {"", "LibraryPath", Use::libraries},
    {"", "CudaToolkitCustomDir", Use::toolkit_folder},
    {"", "CudaToolkitDir", Use::toolkit_folder},
    {"ClCompile", "AdditionalIncludeDirectories", Use::headers},
    {"CudaCompile", "Include", Use::headers},
    {"Link", "AdditionalLibraryDirectories", Use::libraries},
    {"Lib", "AdditionalLibraryDirectories", Use::libraries},
    {"CudaLink", "AdditionalLibraryDirectories", Use::libraries},
};

// The types of which Visual Studio makes one item for each project, so that their definition is their command.
constexpr std::string_view event_types[] = {"PreBuildEvent", "PreLinkEvent", "PostBuildEvent", "CustomBuildStep"};

// The installer of the samples set these, with or without a release's number, until CUDA 11.6 stopped shipping them.
bool is_samples_variable(std::string_view name) {
  return name.ends_with("_ROOT") && (name.starts_with("NVCUDASAMPLES") || name.starts_with("NVSDK"));
}

boost::regex pattern_of(const char* text) { return boost::regex(text, boost::regex::icase); }

const boost::regex& nvcc_pattern() {
  static const boost::regex pattern = pattern_of(R"((?<![\w.-])nvcc(\.exe)?(?![\w.\\/-])|\$\(CudaToolkitNvccPath\))");
  return pattern;
}

// A way to write a toolkit's root, with a text in lower case that each of its matches holds besides `cuda`.
struct RootForm {
  std::string_view mark;
  std::string_view pattern;
};

// A root is a variable in either syntax, or an absolute folder that ends in `CUDA\v10.1` or `cuda-10.1`.
constexpr RootForm root_variables[] = {{"$(cuda_", R"(\$\((CUDA_\w+)\))"}, {"%cuda_", R"(%(CUDA_\w+)%)"}};
constexpr RootForm root_folder_starts[] = {
    {":", R"(\b[a-z]:)"},
    {"$(program", R"(\$\(Program\w+\))"},
    {"%program", R"(%Program\w+%)"},
    {"/", R"((?<![^\s"=;])(?=/\w+/))"},
};
constexpr std::string_view root_folder_end = R"([^:;"=<>|\r\n]{0,200}?[\\/]cuda(?:[\\/]+|[-_ ])?v?\d\d?\.\d(?![\w.]))";

std::string any_of_forms(std::span<const RootForm> forms) {
  Words patterns;
  for (const RootForm& form : forms) patterns.emplace_back(form.pattern);
  return join(patterns, "|");
}

const boost::regex& root_pattern() {
  static const boost::regex pattern = pattern_of(
      fmt::format("{}|(?:{}){}", any_of_forms(root_variables), any_of_forms(root_folder_starts), root_folder_end)
          .c_str());
  return pattern;
}

// A test of lower-case text that is much quicker than a search with that pattern.
bool may_hold_root(std::string_view text) {
  const auto has_mark = [&](const RootForm& form) { return contains(text, form.mark); };
  return contains(text, "cuda") &&
         (std::ranges::any_of(root_variables, has_mark) || std::ranges::any_of(root_folder_starts, has_mark));
}

// Collects the needs of one configuration from its properties, definitions and items.
class NeedsReader {
 public:
  explicit NeedsReader(const Configuration& configuration) : configuration_(configuration) {}

  Needs read() && {
    needs_.toolset = configuration_.property("PlatformToolset");
    needs_.sdk = configuration_.property("WindowsTargetPlatformVersion");

    for (const auto& [type, name, use] : folder_settings) {
      read_folders(type.empty() ? configuration_.property(name) : configuration_.definition(type, name), use);
    }
    for (const ExternalImport& import : configuration_.external_imports) {
      if (!import.is_conditional) read_paths(import.path, value_at(import.path, import.place), Use::import);
    }

    for (const std::string_view type : event_types) {
      const bool is_off = configuration_.property(fmt::format("{}UseInBuild", type)).is("false");
      if (!is_off) read_step(type, "Command", configuration_.definition(type, "Command"));
    }
    for (const Value& command : configuration_.exec_commands) read_step("Exec", "Command", command);
    for (const Item& item : configuration_.items) read_item(item);
    return std::move(needs_);
  }

  void read_copies() {
    const auto read_file = [&](const std::string& path, Value source) {
      source.text = path;
      if (ends_with_ignoring_case(path, ".dll")) read_step("Copy", "SourceFiles", source);
    };
    for (const Value& list : configuration_.files_of_targets) {
      for (const std::string& path : list.items()) read_file(path, list);
    }
    for (const Item& item : configuration_.items) {
      if (ends_with_ignoring_case(item.include, ".dll") && configuration_.builds(item))
        read_file(item.include, value_at(item.include, item.place));
    }
  }

 private:
  void read_item(const Item& item) {
    if (configuration_.metadata(item, "ExcludedFromBuild").is("true")) return;
    for (const auto& [type, name, use] : folder_settings) {
      if (!item.metadata.empty() && item.is(type)) read_folders(value_in(item.metadata, name), use);
    }

    if (item.is("CustomBuild")) {
      read_step("CustomBuild", "Command", configuration_.metadata(item, "Command"));
    } else if (!item.is("CudaCompile")) {
      read_custom_rule(item);
    }
  }

  void read_custom_rule(const Item& item) {
    const Value& command = configuration_.metadata(item, "CommandLineTemplate");
    if (command.text.empty()) return;

    read_step(item.type, "CommandLineTemplate", command);
    if (contains(command.text, "-ccbin") && !boost::regex_search(command.plain(), nvcc_pattern())) {
      add_once(needs_.hidden_calls, command.place());
    }
  }

  void read_folders(const Value& list, Use use) {
    if (list.text.empty() || !contains_any(lower(list.text), {"cuda", "nvsdk"})) return;
    for (const std::string& entry : list.items()) {
      const std::string folder(trim(entry, "\" "));
      read_paths(folder, list, use);

      const std::string variable = folder.starts_with("$(") ? upper(between(folder, "$(", ")")) : "";
      if (use == Use::headers && is_samples_variable(variable)) add_once(needs_.samples_variables, variable);
    }
  }

  void read_paths(const std::string& text, const Value& value, Use use) {
    if (!may_hold_root(lower(text))) return;

    for (boost::sregex_iterator match(text.begin(), text.end(), root_pattern()), end; match != end; ++match) {
      ToolkitPath path{.use = use, .root = match->str(), .variable = upper(match->str(1) + match->str(2))};
      if (!path.variable.empty() && !is_toolkit_variable(path.variable)) continue;

      path.release = path.variable.empty() ? version_in_path(path.root) : release_of_variable(path.variable);
      if (use == Use::headers || use == Use::libraries) path.rest = match->suffix();
      path.place = value.place_of(path.root);

      const auto is_same = [&](const ToolkitPath& other) {
        return other.use == use && other.root == path.root && other.rest == path.rest && other.place == path.place;
      };
      if (std::ranges::none_of(needs_.toolkit_paths, is_same)) needs_.toolkit_paths.push_back(std::move(path));
    }
  }

  void read_step(std::string_view type, std::string_view metadata, const Value& command) {
    static const boost::regex remark = pattern_of(R"(^[ \t]*@?(rem\b|::|echo\b[^&|>\r\n]*$)[^\r\n]*)");
    static const boost::regex dll_copy =
        pattern_of(R"((?:\$\(CudaToolkitBinDir\)|CUDA_BIN_PATH[)%]|cuda[^"\r\n]{0,100}?[\\/)]bin))"
                   R"((?:[\\/]+[^\\/"\s]*(?:\.dll|%|cudart)|[\\/]*"?[ \t][^\r\n]*\.dll))");
    static const boost::regex versioned_dll = pattern_of(R"(\b(?:cu|npp|nv)[a-z-]*64_[0-9_]+\.dll)");

    if (command.text.empty()) return;
    const std::string text = boost::regex_replace(command.plain(), remark, "");
    CommandStep step{std::string(type), std::string(metadata), command.plain(), command.place()};
    step.value = command;
    step.runs_nvcc = boost::regex_search(text, nvcc_pattern());
    step.copies_dlls_from_bin = boost::regex_search(text, dll_copy);
    for (boost::sregex_iterator match(text.begin(), text.end(), versioned_dll), end; match != end; ++match) {
      add_once(step.versioned_dlls, match->str());
    }

    read_paths(text, command, Use::command);
    if (step.runs_nvcc || step.copies_dlls_from_bin || contains(lower(text), "cuda")) {
      needs_.steps.push_back(std::move(step));
    }
  }

  const Configuration& configuration_;
  Needs needs_;
};

}  // namespace

Needs needs_of(const Configuration& configuration) { return NeedsReader(configuration).read(); }

Needs needs_with_copies(const Configuration& configuration) {
  NeedsReader reader(configuration);
  reader.read_copies();
  return std::move(reader).read();
}

std::string release_variable(Version release) { return fmt::format("CUDA_PATH_V{}_{}", release.major, release.minor); }

Version release_of_variable(std::string_view name) {
  constexpr std::string_view start = "CUDA_PATH_V";
  if (!starts_with_ignoring_case(name, start)) return {};
  return parse_version(replace_all(name.substr(start.size()), "_", ".")).value_or(Version{});
}

std::string_view folder_of_old_variable(std::string_view name) {
  if (equal_ignoring_case(name, "CUDA_BIN_PATH")) return "bin";
  if (equal_ignoring_case(name, "CUDA_INC_PATH")) return "include";
  return equal_ignoring_case(name, "CUDA_LIB_PATH") ? "lib/x64" : "";
}

bool is_toolkit_variable(std::string_view name) {
  return equal_ignoring_case(name, "CUDA_PATH") || release_of_variable(name).known() ||
         !folder_of_old_variable(name).empty();
}

}  // namespace shim::msbuild
