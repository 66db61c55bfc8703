#include "msbuild/compiles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "command/paths.hpp"
#include "msbuild/nvidia_defaults.hpp"
#include "text/windows_line.hpp"

namespace shim::msbuild {
namespace {

// The flag that a setting gives when it has this value.
struct Switch {
  std::string_view setting;
  std::string_view value;
  std::string_view flag;
};

constexpr Switch nvcc_switches[] = {
    {"GenerateRelocatableDeviceCode", "true", "-rdc=true"},
    {"ExtensibleWholeProgramCompilation", "true", "-ewp"},
    {"GPUDebugInfo", "true", "-G"},
    {"GenerateLineInfo", "true", "-lineinfo"},
    {"Keep", "true", "--keep"},
    {"FastMath", "true", "-use_fast_math"},
    {"PtxAsOptionV", "true", "--ptxas-options=-v"},
    {"HostDebugInfo", "true", "-g"},
};

// CudaCompile and ClCompile name the same host flags differently, so each flag has two rows.
constexpr Switch host_switches[] = {
    {"Runtime", "MT", "/MT"},
    {"Runtime", "MTd", "/MTd"},
    {"Runtime", "MD", "/MD"},
    {"Runtime", "MDd", "/MDd"},
    {"RuntimeLibrary", "MultiThreaded", "/MT"},
    {"RuntimeLibrary", "MultiThreadedDebug", "/MTd"},
    {"RuntimeLibrary", "MultiThreadedDLL", "/MD"},
    {"RuntimeLibrary", "MultiThreadedDebugDLL", "/MDd"},
    {"Optimization", "Od", "/Od"},
    {"Optimization", "Disabled", "/Od"},
    {"Optimization", "O1", "/O1"},
    {"Optimization", "MinSpace", "/O1"},
    {"Optimization", "O2", "/O2"},
    {"Optimization", "MaxSpeed", "/O2"},
    {"Optimization", "O3", "/Ox"},
    {"Optimization", "Full", "/Ox"},
    {"DebugInformationFormat", "ProgramDatabase", "/Zi"},
    {"DebugInformationFormat", "OldStyle", "/Z7"},
    {"DebugInformationFormat", "EditAndContinue", "/ZI"},
    {"Warning", "W3", "/W3"},
    {"WarningLevel", "Level3", "/W3"},
    {"Warning", "W4", "/W4"},
    {"WarningLevel", "Level4", "/W4"},
};

// Builds the line for one item, and notes which setting gave which words.
class LineWriter {
 public:
  LineWriter(const Configuration& configuration, const Item& item) : configuration_(configuration), item_(item) {}

  const Value& own(std::string_view setting) const { return configuration_.metadata(item_, setting); }
  const Value& hosts(std::string_view setting) const { return configuration_.definition("ClCompile", setting); }

  void write(std::string_view text) { line_.append(text) += ' '; }

  void write(std::string_view setting, const Value& value, std::string text, bool known) {
    write(text);
    settings_.push_back({setting, std::move(text), &value, known});
  }

  void write_architectures() {
    const Value& value = own("CodeGeneration");
    const Value& with_ptx = own("EnableVirtualArchInFatbin");
    bool known = value.known() && with_ptx.known();
    std::string text;
    for (const std::string& pair : value.items()) {
      const auto names = split(pair, ", \t\r\n");
      if (names.size() < 2 || !is_known(pair)) {
        known = false;
        continue;
      }
      // An entry holds more than one pair where a `;` is missing.
      for (std::size_t i = 0; i + 1 < names.size(); i += 2) {
        text += with_ptx.is("false") ? fmt::format("-gencode=arch={},code={} ", names[i], names[i + 1])
                                     : fmt::format("-gencode=arch={0},code=\\\"{1},{0}\\\" ", names[i], names[i + 1]);
      }
    }
    write("CodeGeneration", value, text, known);
    write("EnableVirtualArchInFatbin", with_ptx, "", true);
  }

  // Writes the value after a prefix such as `-maxrregcount=`.
  void write_value(std::string_view setting, std::string_view prefix) {
    const Value& value = own(setting);
    const bool usable = value.known() && !value.plain().empty();
    write(setting, value, usable ? std::string(prefix) + lower(value.plain()) : "", value.known());
  }

  void write_options(std::string_view setting, std::string_view prefix) {
    const Value& value = own(setting);
    Words words = split_windows_arguments(replace_all(replace_all(value.plain(), "\r", " "), "\n", " "));
    const auto unknown = std::erase_if(words, [](const std::string& word) { return word.starts_with("$("); });
    std::string text;
    for (const std::string& word : words) text += fmt::format("{}{} ", prefix, quote_for_windows(word));
    write(setting, value, text, unknown == 0);
  }

  void write_defines(std::string_view setting, const Value& value) {
    std::string text;
    bool known = true;
    for (const std::string& macro : value.items()) {
      if (macro.starts_with("$(")) {
        known = false;
      } else {
        text += quote_for_windows("-D" + macro) + ' ';
      }
    }
    write(setting, value, text, known);
  }

  void write_host_switch(std::string_view setting, const Value& value) {
    const auto row =
        std::ranges::find_if(host_switches, [&](auto& s) { return s.setting == setting && value.is(s.value); });
    write(setting, value, row == std::end(host_switches) ? "" : std::string(row->flag), value.known());
  }

  void write_inherited(std::string_view setting, std::string_view host_setting) {
    const bool inherits = own(setting).is("InheritFromHost") || own(setting).text.empty();
    write_host_switch(inherits ? host_setting : setting, inherits ? hosts(host_setting) : own(setting));
  }

  // Writes /Fd inside the open quotes of the host flags. The release decides how it is quoted, and so how it breaks.
  void write_pdb(Version cuda) {
    const PdbPassing passing = nvidia_defaults(cuda).pdb;
    if (passing == PdbPassing::none) return;

    const bool is_alone = passing != PdbPassing::among_flags;
    const Value& value = hosts("ProgramDataBaseFileName");
    const std::string path = value.plain();
    if (path.empty() && (!is_alone || value.origins.empty())) return;

    const std::string_view inner_quote = passing == PdbPassing::alone_escaped ? "\\\"" : "\"";
    std::string text = fmt::format("/Fd{0}{1}{0}", contains(path, " ") ? inner_quote : "", path);
    if (is_alone) text = fmt::format(R"(" -Xcompiler "{}" -Xcompiler ")", text);
    write("ProgramDataBaseFileName", value, text, true);
  }

  ItemCommand finish(Place place) {
    Call call{.syntax = Syntax::windows, .program = "nvcc.exe", .arguments = split_windows_arguments(line_)};
    call.raw_arguments = std::move(line_);
    return {.call = std::move(call), .place = std::move(place), .settings = std::move(settings_)};
  }

 private:
  const Configuration& configuration_;
  const Item& item_;
  std::string line_;
  std::vector<SettingFlags> settings_;
};

// A setting for all files of a type would go beside the last such setting that the project itself has.
Place place_for_all(const Configuration& configuration, const Item& item) {
  Place place;
  if (const auto values = configuration.definitions.find(item.type); values != configuration.definitions.end()) {
    for (const auto& [name, value] : values->second) {
      if (value.is_written() && value.origins.back()->place.file == item.place.file) {
        place = std::max(place, value.origins.back()->place);
      }
    }
  }
  return place.line == 0 ? item.place : place;
}

ItemCommand cuda_command(const Project& project, const Configuration& configuration, const Item& item, Version cuda,
                         Place place) {
  LineWriter line(configuration, item);
  line.write_architectures();
  line.write("--use-local-env -x cu");
  for (const auto& [setting, on, flag] : nvcc_switches) {
    line.write(setting, line.own(setting), line.own(setting).is(on) ? std::string(flag) : "",
               line.own(setting).known());
  }

  line.write_value("MaxRegCount", "-maxrregcount=");
  if (project.is_vcproj) {
    line.write_value("TargetMachinePlatform", "--machine ");
  } else {
    line.write(is_32_bit(configuration) ? "--machine 32" : "--machine 64");  // The targets overrule the setting.
  }

  const bool has_host_code = line.own("NvccCompilation").is("compile") || line.own("NvccCompilation").text.empty();
  if (has_host_code) line.write("--compile");
  if (!has_host_code) line.write_value("NvccCompilation", "--");
  line.write_value("CudaRuntime", "-cudart ");

  line.write_options("AdditionalOptions", "");
  line.write_defines("Defines", line.own("Defines"));
  if (line.own("UseHostDefines").is("true")) {
    line.write_defines("PreprocessorDefinitions", line.hosts("PreprocessorDefinitions"));
  }

  if (has_host_code) {
    line.write("-Xcompiler \"/EHsc /nologo");
    line.write_inherited("Warning", "WarningLevel");
    line.write_inherited("Optimization", "Optimization");
    line.write_host_switch("DebugInformationFormat", line.own("DebugInformationFormat"));
    line.write_inherited("Runtime", "RuntimeLibrary");
    if (!project.is_vcproj) line.write_pdb(cuda);
    line.write("/FS\"");
  }

  line.write("-o " + quote_for_windows(std::string(file_name(item.include, Syntax::windows)) + ".obj"));
  line.write(quote_for_windows(item.include));
  if (has_host_code) line.write_options("AdditionalCompilerOptions", "-Xcompiler ");
  return line.finish(std::move(place));
}

ItemCommand host_command(const Configuration& configuration, const Item& item) {
  LineWriter line(configuration, item);
  line.write_defines("PreprocessorDefinitions", line.own("PreprocessorDefinitions"));
  line.write("-c host.cpp -Xcompiler \"/nologo");
  line.write_host_switch("RuntimeLibrary", line.own("RuntimeLibrary"));
  line.write("\"");
  line.write_options("AdditionalOptions", "-Xcompiler ");
  return line.finish(item.place);
}

bool has_own_flags(const Item& item) {
  return std::ranges::any_of(item.metadata, [](const auto& entry) {
    return !is_among(lower(entry.first), {"excludedfrombuild", "compileout", "filetype", "subtype"});
  });
}

}  // namespace

std::vector<ItemCommand> cuda_commands(const Project& project, const Configuration& configuration, Version cuda) {
  std::vector<ItemCommand> commands;
  std::optional<std::size_t> shared;  // The command of the files that have no settings of their own.
  for (const Item& item : configuration.items) {
    if (!item.is("CudaCompile") || !configuration.builds(item)) continue;

    const bool is_own = has_own_flags(item);
    if (is_own || !shared) {
      if (!is_own) shared = commands.size();
      const Place place = is_own ? item.place : place_for_all(configuration, item);
      commands.push_back(cuda_command(project, configuration, item, cuda, place));
    }
    commands[is_own ? commands.size() - 1 : *shared].sources.push_back(item.include);
  }
  return commands;
}

std::vector<ItemCommand> device_link_commands(const Configuration& configuration) {
  const Item link{"CudaLink"};
  LineWriter line(configuration, link);
  const Value& options = line.own("AdditionalOptions");
  if (!options.is_written() || line.own("PerformDeviceLink").is("false")) return {};

  line.write("-dlink -o device-link.obj");
  line.write_options("AdditionalOptions", "");
  line.write("kernels.obj");
  return {line.finish(options.place())};
}

std::vector<ItemCommand> host_commands(const Configuration& configuration) {
  std::vector<ItemCommand> commands;
  commands.push_back(host_command(configuration, {"ClCompile", "", configuration.place}));
  for (const Item& item : configuration.items) {
    if (!item.is("ClCompile") || !configuration.builds(item) || ends_with_ignoring_case(item.include, ".c")) continue;

    const bool is_own = item.metadata.contains("RuntimeLibrary");
    if (is_own) commands.push_back(host_command(configuration, item));
    (is_own ? commands.back() : commands.front()).sources.push_back(item.include);
  }

  const auto is_excluded = [&](const Item& item) { return item.is("ClCompile") && !configuration.builds(item); };
  const bool has_no_files = commands.size() == 1 && commands[0].sources.empty();
  if (has_no_files && std::ranges::any_of(configuration.items, is_excluded)) return {};
  return commands;
}

ProjectFiles files_of(const Configuration& configuration) {
  ProjectFiles files;
  for (const Item& item : configuration.items) {
    const bool is_source = item.is("ClCompile") || item.is("CudaCompile");
    if (is_source && configuration.builds(item)) files.compiled.push_back(item.include);
    if (!is_source && is_among(lower(extension_of(item.include)), {".h", ".hpp", ".cuh", ".inl", ".cu"})) {
      files.others.push_back(item.include);
    }
  }
  append(files.others, configuration.definition("ClCompile", "ForcedIncludeFiles").items());

  files.include_folders = configuration.definition("ClCompile", "AdditionalIncludeDirectories").items();
  append_new(files.include_folders, configuration.definition("CudaCompile", "Include").items());
  std::erase_if(files.include_folders, [](const std::string& folder) { return !is_known(folder); });
  return files;
}

}  // namespace shim::msbuild
