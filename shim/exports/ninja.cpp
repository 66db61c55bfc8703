#include "exports/ninja.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "command/edit.hpp"
#include "command/paths.hpp"
#include "command/quoting.hpp"
#include "command/rewrite.hpp"
#include "exports/shell_text.hpp"
#include "text/encoding.hpp"
#include "text/error.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::exports {
namespace {

constexpr std::string_view posix_rules = R"(
rule nvcc
  command = $line
  description = nvcc $out
)";

// On Windows Ninja uses no shell and sets neither directory nor variables, so each command is a batch file of one
// line. Each variable has a batch file too, because together they would exceed the longest line that cmd.exe takes.
constexpr std::string_view windows_rules = R"(
rule variable
  rspfile = $out.new
  rspfile_content = @$line
  command = cmd.exe /d /c copy /y $out.new $out >nul
  description = environment $out

rule nvcc
  rspfile = $script
  rspfile_content = @$line
  command = cmd.exe /d /v:off /c $code_page .\$script
  description = nvcc $out
)";

std::string ninja_text(std::string_view text) {
  if (text.find_first_of("\r\n") != std::string_view::npos) {
    throw Error(fmt::format("Ninja cannot carry the line break in `{}`; use --format sh or powershell", text));
  }
  return replace_all(text, "$", "$$");
}

std::string ninja_paths(const Words& paths) {
  std::string text;
  for (const std::string& path : paths) {
    if (contains(path, "|")) throw Error(fmt::format("Ninja cannot name the file {}; rename it without the |", path));
    text += " " + replace_all(replace_all(ninja_text(path), " ", "$ "), ":", "$:");
  }
  return text;
}

// Ninja reads the paths of a dependency file from its own folder, and nvcc writes them as it was given them.
Command with_absolute_paths(const Command& command) {
  const Words sources = command.sources();
  return with_paths(command, [&](PathRole role, const std::string& path) {
    std::string absolute = command.call().path_of(path);
    const bool searched = role == PathRole::header || (role == PathRole::input && !is_among(path, sources));
    if (is_absolute(path, command.syntax()) || (searched && !platform::is_file(absolute))) return path;
    return absolute;
  });
}

Command without_dependency_options(const Command& command, const Words& added) {
  return with_options(command,
                      {"generate-dependencies-with-compile", "generate-nonsystem-dependencies-with-compile",
                       "dependency-output", "dependency-target-name", "generate-dependency-targets"},
                      added);
}

// The command that lists the headers of one source in the file `listing`, and compiles nothing.
Command header_scan(const Command& single, const std::string& listing) {
  const std::string source = single.sources().front();
  Edit edit;
  for (std::size_t index = 0; index < single.arguments().size(); ++index) {
    const Argument& argument = single.arguments()[index];
    if (argument.kind == Argument::Kind::input && argument.value != source) edit.replaced[index] = {};
  }
  const Words phases = {"compile", "device-c", "device-w", "device-link", "link",       "lib",
                        "ptx",     "cubin",    "fatbin",   "cuda",        "output-file"};
  return without_dependency_options(with_options(apply(single, {edit}), phases, {}), {"-M", "-o", listing});
}

// Collects the environments and the build edges of one file.
class NinjaWriter {
 public:
  NinjaWriter(Syntax syntax, std::set<std::string> products) : syntax_(syntax), products_(std::move(products)) {}

  void add(const ExportedCommand& exported, const Command& command) {
    const std::string output = command.call().path_of(command.output());
    const std::size_t sources = command.sources().size();

    // -MD lists the headers of the last source only.
    const bool compile_lists_headers =
        sources == 1 && (!exported.cuda.known() || exported.cuda >= first_with_md_option);
    if (sources == 0) return add_edge(exported, command, output, {}, {});
    if (compile_lists_headers) {
      const std::string listing = output + ".ninja.d";
      return add_edge(exported, without_dependency_options(command, {"-MD", "-MF", listing}), output, listing, {});
    }

    // Otherwise each source has an edge that only lists its headers, and the compile depends on those edges.
    Words stamps;
    for (const Command& single : one_per_source(command)) {
      const std::string stamp = fmt::format("{}.{}.headers", output, stamps.size() + 1);
      add_edge(exported, header_scan(single, stamp + ".d"), stamp, stamp + ".d", {});
      stamps.push_back(stamp);
    }
    add_edge(exported, without_dependency_options(command, {}), output, {}, stamps);
  }

  std::string text() const {
    const bool windows = syntax_ == Syntax::windows;
    const std::string body = fmt::format("{}{}{}", windows ? windows_rules : posix_rules, environments_, edges_);

    // Before 1.11, Ninja on Windows reads its file in the ANSI code page, and would misread these UTF-8 names.
    const std::string_view version = windows && !is_ascii(body) ? "1.11" : "1.10";
    return fmt::format("# nvcc commands exported by nvcc-shim.\nninja_required_version = {}\n{}", version, body);
  }

 private:
  // The text that sets an environment at the start of a command line, and the batch files that it calls.
  struct EnvironmentPrefix {
    std::string start;
    Words files;
    bool is_ascii = true;
  };

  EnvironmentPrefix declare_posix(const std::string& name, const Environment& environment, const Words& unset) {
    std::string line;
    for (const std::string& statement : shell_assignments(environment, unset)) line += statement + " && ";
    environments_ += fmt::format("\n{} = {}\n", name, ninja_text(line));
    return {"${" + name + "}", {}};
  }

  EnvironmentPrefix declare_windows(const std::string& name, const Environment& environment, const Words& unset) {
    EnvironmentPrefix prefix;
    std::string line;
    for (const std::string& key : unset) line += batch_assignment(key, "") + " & ";
    for (const auto& [key, value] : environment) {
      const std::string file = fmt::format("{}-{}.cmd", name, key);
      environments_ +=
          fmt::format("\nbuild {}: variable\n  line = {}\n", file, ninja_text(batch_assignment(key, value)));
      line += fmt::format("call .\\{} & ", file);
      prefix.files.push_back(file);
      prefix.is_ascii = prefix.is_ascii && is_ascii(value);
    }
    environments_ += fmt::format("\n{} = {}\n", name, line);
    prefix.start = "${" + name + "}";
    return prefix;
  }

  const EnvironmentPrefix& prefix_for(const Environment& environment, const Words& unset) {
    const auto [place, is_new] = prefixes_.try_emplace(environment);
    if (is_new) {
      const std::string name = fmt::format("environment{}", prefixes_.size());
      place->second = syntax_ == Syntax::windows ? declare_windows(name, environment, unset)
                                                 : declare_posix(name, environment, unset);
    }
    return place->second;
  }

  std::string line_for(const Command& command, const std::string& stamp) const {
    const Call& call = command.call();
    std::string line;
    if (syntax_ == Syntax::posix) {
      const Words folders = folders_written(command);
      line = fmt::format("cd {} && ", quote_for_shell(call.directory));
      if (!folders.empty()) line += fmt::format("command -p mkdir -p {} && ", join_line(folders, syntax_));
      if (!stamp.empty()) line += fmt::format("echo >{} && ", quote_for_shell(stamp));
      return line + shell_command(call);
    }

    for (const std::string& folder : folders_written(command)) {
      line += fmt::format("mkdir {} 2>nul & ", batch_path(folder));
    }
    if (!stamp.empty()) line += fmt::format("echo.>{} & ", batch_path(stamp));
    return line + fmt::format("pushd {} && {}", batch_path(call.directory), batch_command(call));
  }

  void add_edge(const ExportedCommand& exported, const Command& command, const std::string& output,
                const std::string& listing, Words implicit) {
    // Libraries that the linker finds for itself, such as kernel32.lib, are no files to Ninja.
    Words inputs = files_read(command);
    std::erase_if(inputs, [&](const std::string& file) {
      return !products_.contains(path_key(file, syntax_)) && !(syntax_ == platform::syntax && platform::is_file(file));
    });

    const EnvironmentPrefix& prefix = prefix_for(command.call().environment, exported.unset);
    append(implicit, prefix.files);
    const std::string line = line_for(command, command.phase() == Phase::dependencies ? output : "");

    constexpr std::size_t longest_call = 40;  // The text that calls one variable's batch file.
    if (syntax_ == Syntax::windows && line.size() + longest_call * prefix.files.size() > longest_batch_line) {
      throw Error(
          fmt::format("the command of {} is longer than cmd.exe takes; use --format powershell", exported.place));
    }

    edges_ += fmt::format("\n# {}\nbuild{}: nvcc{}{}{}\n  line = {}{}\n", exported.place, ninja_paths({output}),
                          ninja_paths(inputs), implicit.empty() ? "" : " |", ninja_paths(implicit), prefix.start,
                          ninja_text(line));
    if (syntax_ == Syntax::windows) {
      edges_ += fmt::format("  script = nvcc-{}.cmd\n", fingerprint(output));
      if (!is_ascii(line) || !prefix.is_ascii) edges_ += "  code_page = chcp 65001 >nul &\n";
    }
    if (!listing.empty()) edges_ += fmt::format("  depfile = {}\n  deps = gcc\n", ninja_text(listing));
  }

  Syntax syntax_;
  std::set<std::string> products_;  // The keys of all files that some edge makes.
  std::map<Environment, EnvironmentPrefix> prefixes_;
  std::string environments_;
  std::string edges_;
};

std::string output_key(const Command& step) { return path_key(step.call().path_of(step.output()), step.syntax()); }

// One missing input would stop Ninja from building anything, so such a command is left out.
std::string reason_to_leave_out(const Command& command, const std::set<std::string>& products) {
  const Call& call = command.call();
  if (command.phase() < Phase::device_only || command.phase() == Phase::run) return "it is no compile or link";
  if (files_written(command).empty()) return "it writes no file";
  if (is_expanded_by_nvcc(call.directory, call.syntax)) {
    return fmt::format("Ninja needs absolute paths, and nvcc's shell would fill in a part of {}", call.directory);
  }

  if (call.syntax != platform::syntax) return {};
  if (!platform::is_folder(call.directory)) return fmt::format("its directory {} is gone", call.directory);
  for (const std::string& source : command.sources()) {
    const std::string path = call.path_of(source);
    if (!platform::is_file(path) && !products.contains(path_key(path, call.syntax))) return path + " is gone";
  }
  return {};
}

}  // namespace

std::string ninja_file(const std::vector<ExportedCommand>& commands,
                       const std::function<void(std::string_view)>& note) {
  const Syntax syntax = commands.back().command.syntax();
  std::set<std::string> products;
  std::map<std::string, std::size_t> last_step;  // Ninja allows only one edge for each output.
  std::vector<std::pair<const ExportedCommand*, Command>> steps;
  for (const ExportedCommand& exported : commands) {
    const Command& command = exported.command;
    const std::string reason =
        command.syntax() == syntax ? reason_to_leave_out(command, products) : "it is from another platform";
    if (!reason.empty()) {
      note(fmt::format("{} is left out: {}", exported.place, reason));
      continue;
    }

    for (Command& step : command.output().empty() ? one_per_source(command) : std::vector{command}) {
      if (step.output().empty()) continue;
      const std::string key = output_key(step);
      products.insert(key);
      last_step[key] = steps.size();
      steps.emplace_back(&exported, std::move(step));
    }
  }
  if (steps.empty()) {
    throw Error("none of the commands can be built by Ninja; --format sh, cmd and powershell take any");
  }

  NinjaWriter writer(syntax, products);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const auto& [exported, step] = steps[index];
    if (last_step.at(output_key(step)) == index) writer.add(*exported, with_absolute_paths(step));
  }
  return writer.text();
}

}  // namespace shim::exports
