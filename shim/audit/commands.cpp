// Turns records, logs and compile databases into builds. The input streams: commands with the same flags are checked
// once, and of each command only its source and its place are kept.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "audit/checks/checks.hpp"
#include "audit/session.hpp"
#include "command/paths.hpp"
#include "logs/input.hpp"
#include "msbuild/solution.hpp"

namespace shim::audit {
namespace {

std::string configuration_in(std::string_view path) {
  std::string found;
  for (const std::string_view name : split(path, "\\/")) {
    if (is_among(name, {"Debug", "Release", "RelWithDebInfo", "MinSizeRel"})) found = name;
  }
  return found;
}

// CMake keeps the objects of a target in NAME.dir.
std::string target_in(std::string_view path) {
  for (const std::string_view name : split(path, "\\/")) {
    if (name.ends_with(".dir")) return std::string(name.substr(0, name.size() - 4));
  }
  return {};
}

std::size_t hash_of_path(const Call& call, std::string_view path) {
  return std::hash<std::string>()(path_key(call.path_of(path), call.syntax));
}

// The key is equal for commands that no check can tell apart.
std::string flags_key(const Command& command, const Settings& settings) {
  const bool has_policy = !settings.required_flags.empty() || !settings.forbidden_flags.empty();
  std::string key;
  for (const Argument& argument : command.arguments()) {
    if (argument.kind == Argument::Kind::input && !is_among(lower(extension_of(argument.value)), {".lib", ".so", ".a"}))
      continue;

    if (argument.option != nullptr) key += argument.option->name;
    const bool is_irrelevant =
        argument.is("include-path") || (argument.is("define-macro") && !bears_on_checks(argument.value));
    const bool varies = argument.option != nullptr &&
                        (argument.option->names == Names::output_path || argument.is("dependency-target-name"));
    if (!varies && (has_policy || !is_irrelevant)) key += argument.value;
    key += '\n';
  }
  return key;
}

// Groups the commands of one input into builds.
class CommandReader {
 public:
  CommandReader(AuditSession& session, std::string path) : session_(session), path_(std::move(path)) {}

  // `number` is a line, or for the journal the ID of a record.
  void add(Call call, Version cuda, std::string project, std::size_t number) {
    const Command command(std::move(call));
    const Phase phase = command.phase();
    const bool links = phase == Phase::device_link || phase == Phase::link || phase == Phase::library;
    const bool compiles = command.compiles_cuda() && phase >= Phase::device_only;
    if ((!links && !compiles) || command.probe() != Probe::none) return;
    ++session_.commands;

    const std::string& directory = command.call().directory;
    const std::string written = command.output(), target = target_in(written);
    if (project.empty()) project = target.empty() ? file_name(path_, platform::syntax) : target;
    const Toolkit& toolkit = session_.toolkit_for(cuda.known() ? cuda : version_in_path(command.call().program));
    Build& build = build_of(project, configuration_in(written), toolkit, target.empty() ? "" : directory, directory);

    const Words sources = compiles ? command.sources() : Words{written};
    LoggedCommand logged{&build, &check_flags(command, toolkit, build, compiles),
                         command.call().path_of(sources.front()), number};
    logged.output = hash_of_path(command.call(), written);
    if (links) {
      for (const std::string& input : command.inputs()) logged.inputs.push_back(hash_of_path(command.call(), input));
    }
    keep(std::move(logged));
    if (compiles && session_.options.cuda.known()) note_sources(command, toolkit, build);
  }

  void finish() {
    index_ = decltype(index_)();  // The maps below can use its memory.

    std::map<std::pair<const Build*, const CheckedFlags*>, std::size_t> index;
    std::vector<std::pair<const LoggedCommand*, Profile>> groups;
    std::unordered_map<std::size_t, const Build*> makers;
    for (LoggedCommand& logged : commands_) {
      const auto [entry, is_new] = index.try_emplace({logged.build, logged.checked}, groups.size());
      if (is_new) groups.emplace_back(&logged, logged.checked->profile);
      groups[entry->second].second.sources.push_back(std::move(logged.source));
      makers[logged.output] = logged.build;
    }
    for (auto& [first, profile] : groups) add_group(*first, std::move(profile));

    // A command that links another build's objects ties the two builds together.
    for (const LoggedCommand& logged : commands_) {
      for (const std::size_t input : logged.inputs) {
        const auto maker = makers.find(input);
        if (maker == makers.end() || maker->second == logged.build || is_among(maker->second, logged.build->linked))
          continue;
        logged.build->linked.push_back(maker->second);
      }
    }
  }

 private:
  // What the checks say of one set of flags.
  struct CheckedFlags {
    Profile profile;
    std::vector<Finding> findings;
    bool compiles = true;
  };

  // What is kept of one command.
  struct LoggedCommand {
    Build* build;
    const CheckedFlags* checked;
    std::string source;
    std::size_t number;
    std::size_t output = 0;  // This and `inputs` are hashes of paths.
    std::vector<std::size_t> inputs;
  };

  bool is_journal() const { return path_.empty(); }

  // The sources of a build are searched if they are on this machine.
  void note_sources(const Command& command, const Toolkit& toolkit, Build& build) {
    const std::string& directory = command.call().directory;
    if (is_journal() || command.syntax() != platform::syntax || !msbuild::is_reachable("", directory)) {
      build.lacks_sources = true;
      return;
    }

    const AuditedCommand compile{command, toolkit, *build.settings};
    SourceGroup group = source_group_of(compile, command.sources(), directory, true, session_.disk);
    if (group.old_standard) group.old_standard->place = {path_};
    build.lacks_sources = build.lacks_sources || !group.missing.empty();
    group.missing.clear();
    if (!group.paths.empty()) build.source_groups.push_back(std::move(group));
  }

  // In the journal a file's newest compile stands for the older ones. A log may repeat a command in its error.
  void keep(LoggedCommand&& logged) {
    const std::size_t key = std::hash<std::string>()(
        fmt::format("{}|{}|{}", logged.source, logged.output, is_journal() ? nullptr : fmt::ptr(logged.checked)));
    const auto [entry, is_new] = index_.try_emplace(key, commands_.size());
    if (is_new) {
      commands_.push_back(std::move(logged));
    } else if (is_journal()) {
      commands_[entry->second] = std::move(logged);
    }
  }

  // `tree` tells apart two build folders of one CMake project.
  Build& build_of(const std::string& project, const std::string& configuration, const Toolkit& toolkit,
                  const std::string& tree, const std::string& directory) {
    Build*& build = builds_[fmt::format("{}|{}|{}|{}", project, configuration, to_string(toolkit.version), tree)];
    if (build != nullptr) return *build;

    const std::string folder = is_journal() ? directory : msbuild::folder_of(path_);
    const std::string name(msbuild::is_project_file(project) ? stem_of(project, Syntax::windows) : project);
    build = &session_.add_build(Build{name, path_, configuration, &session_.settings_for(folder), toolkit.version});
    build->uses_cuda = true;
    return *build;
  }

  const CheckedFlags& check_flags(const Command& command, const Toolkit& toolkit, const Build& build, bool compiles) {
    const CheckedFlags*& known = by_flags_[std::hash<std::string>()(
        fmt::format("{}|{}|{}|{}|{}", fmt::ptr(&toolkit), fmt::ptr(build.settings), build.configuration, compiles,
                    flags_key(command, *build.settings)))];
    if (known != nullptr) return *known;

    const AuditedCommand compile{command, toolkit, *build.settings, build.configuration};
    CheckedFlags checked{profile_of(compile), check_command(compile), compiles};

    std::string key = fmt::format("{}|{}", compiles, checked.profile.linked);
    for (const TraitValue& trait : checked.profile.traits) key += '|' + trait.value;
    for (const Finding& finding : checked.findings) key += '|' + finding.message;
    known = &results_.try_emplace(std::move(key), std::move(checked)).first->second;
    return *known;
  }

  void add_group(const LoggedCommand& first, Profile profile) {
    const Place place = is_journal() ? Place{profile.sources.front()} : Place{path_, first.number};
    if (is_journal()) profile.record = std::to_string(first.number);
    for (TraitValue& trait : profile.traits) trait.origin.place = place;
    if (!first.checked->compiles) profile.sources.clear();
    for (Finding finding : first.checked->findings) {
      finding.place = place;
      first.build->rejected = first.build->rejected || rejects_command(finding);
      session_.findings.add(std::move(finding), *first.build, &profile);
    }
    if (first.checked->compiles) first.build->cuda_files.push_back(std::move(profile));
  }

  AuditSession& session_;
  std::string path_;
  std::map<std::string, Build*> builds_;
  std::map<std::string, CheckedFlags> results_;
  std::unordered_map<std::size_t, const CheckedFlags*> by_flags_;
  std::vector<LoggedCommand> commands_;
  std::unordered_map<std::size_t, std::size_t> index_;
};

}  // namespace

void add_commands(AuditSession& session, const std::string& path) {
  CommandReader reader(session, path);
  bool has_any = false;
  try {
    logs::read_invocations(path, [&](logs::Invocation&& found) {
      has_any = true;
      if (found.call.syntax == platform::syntax && msbuild::is_reachable("", found.call.directory))
        load_options_files(found.call);
      reader.add(std::move(found.call), found.cuda, std::move(found.project), found.line);
    });
  } catch (const LineError& error) {
    has_any = true;
    session.add_unreadable({path, error.line}, error.cause);
  }
  reader.finish();

  if (!has_any && file_name(path, platform::syntax) != "compile_commands.json") {
    throw Error(
        "it is no project, source or built file of a kind that is read, and holds no nvcc command; if it is a log, "
        "build with `msbuild -v:n`, `ninja -v` or `make VERBOSE=1` to have them logged");
  }
}

void add_records(AuditSession& session, const Journal& journal) {
  CommandReader reader(session, "");
  journal.read({.probes = false, .doctor = false}, [&](Record&& record) {
    const auto id = static_cast<std::size_t>(parse_integer(record.id).value_or(0));
    reader.add(std::move(record.received), record.cuda, std::move(record.project), id);
  });
  reader.finish();
}

}  // namespace shim::audit
