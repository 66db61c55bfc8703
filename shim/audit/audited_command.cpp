#include "audit/audited_command.hpp"

#include <algorithm>

#include "rules/repair.hpp"
#include "text/encoding.hpp"
#include "toolkit/releases.hpp"

namespace shim::audit {
namespace {

std::vector<Target> known_targets(const AuditedCommand& compile) {
  if (!compile.knows({"CodeGeneration"})) return {};

  const std::vector<ArchRequest> requests = arch_requests(compile.command);
  bool needs_toolkit = requests.empty();
  for (const ArchRequest& request : requests) {
    if (!request.malformed.empty() || request.keyword == "native") return {};
    needs_toolkit = needs_toolkit || !request.keyword.empty();
  }
  if (needs_toolkit && !compile.has_known_toolkit()) return {};
  if (requests.empty()) return targets_of(compile.command, compile.toolkit);

  GencodeEntries entries;
  for (const ArchRequest& request : requests) append(entries, entries_of(request, compile.toolkit));
  return targets_in(entries);
}

}  // namespace

const rules::Problems& AuditedCommand::problems() const {
  if (!cached_problems) cached_problems = rules::problems_of(command, toolkit);
  return *cached_problems;
}

const std::vector<Target>& AuditedCommand::targets() const {
  if (!cached_targets) cached_targets = known_targets(*this);
  return *cached_targets;
}

std::vector<Target> AuditedCommand::buildable_targets() const {
  if (targets().empty()) return {};

  const Settings defaults;
  const Edits edits =
      rules::edits_of("architectures", command, {.toolkit = toolkit, .settings = defaults, .verdict = &problems()});
  return edits.empty() ? targets() : targets_of(shim::apply(command, edits), toolkit);
}

const SettingFlags* AuditedCommand::flags_of(std::string_view setting) const {
  const auto found = std::ranges::find(setting_flags, setting, &SettingFlags::setting);
  return found == setting_flags.end() ? nullptr : &*found;
}

bool AuditedCommand::has_known_toolkit() const { return toolkit.version >= all_releases().front().version; }

bool AuditedCommand::knows(std::initializer_list<std::string_view> suppliers) const {
  const auto hides_flags = [&](const SettingFlags& flags) {
    return !flags.known && (flags.setting == "AdditionalOptions" || is_among(flags.setting, suppliers));
  };
  if (!all_read || command.has("options-file") || std::ranges::any_of(setting_flags, hides_flags)) return false;

  // A pasted command may hold a shell's variable.
  const auto is_variable = [](const Argument& argument) {
    return argument.option == nullptr && argument.value.starts_with('$');
  };
  return is_from_project() || std::ranges::none_of(command.arguments(), is_variable);
}

FlagOrigin AuditedCommand::origin_of(std::initializer_list<std::string_view> texts,
                                     std::string_view usual_setting) const {
  if (step != nullptr) {
    for (auto word = step->arguments.rbegin(); word != step->arguments.rend(); ++word) {
      for (const std::string_view text : texts) {
        // The end of a name such as `sm_35` shows where its value is written, and not just its template.
        const std::size_t at = word->str().find(text);
        const Position end = at == std::string::npos ? buildfiles::nowhere : word->position(at + text.size() - 1);
        if (buildfiles::is_written(end)) return {files->place_of(end), "", true};
      }
    }
  }

  for (auto flags = setting_flags.rbegin(); flags != setting_flags.rend(); ++flags) {
    for (const std::string_view text : texts) {
      if (!contains(flags->text, text)) continue;
      const msbuild::Value& value = *flags->value;
      const Place where = contains(value.text, text) ? value.place_of(text) : value.place();
      return {where.line == 0 ? place : where, flags->setting, value.is_written()};
    }
  }

  const SettingFlags* usual = flags_of(usual_setting);
  if (usual != nullptr && usual->value->is_written()) return {usual->value->place(), usual->setting, true};
  return {place, is_from_project() ? usual_setting : ""};
}

Place AuditedCommand::element_around(const Place& line) const {
  Place nearest{line.file};
  for (const SettingFlags& flags : setting_flags) {
    for (const auto& origin : flags.value->origins) {
      if (origin->place.file == line.file && origin->place <= line) nearest = std::max(nearest, origin->place);
    }
  }
  return nearest;
}

bool AuditedCommand::is_optimized() const {
  const std::string name = lower(configuration);
  if (contains(name, "debug") || contains(name, "dbg")) return false;

  std::string level = command.has("optimize") ? "O" + std::string(command.value("optimize")) : "";
  for (const std::string& flag : command.host_flags()) {
    const std::string_view word = trim(flag, "-/");
    if (is_among(word, {"Od", "O0", "Og", "O1", "O2", "O3", "Ox", "Os", "Ofast"})) level = word;
  }
  if (!level.empty()) return !is_among(level, {"Od", "O0", "Og"});

  return name.starts_with("rel") || is_among("NDEBUG", command.values("define-macro"));
}

std::vector<AuditedCommand> to_audit(std::vector<msbuild::ItemCommand> commands,
                                     const msbuild::Configuration& configuration, const Toolkit& toolkit,
                                     const Settings& settings, buildfiles::TextFiles& files) {
  std::vector<AuditedCommand> audited;
  audited.reserve(commands.size());
  for (msbuild::ItemCommand& item : commands) {
    audited.push_back({.command = Command(std::move(item.call)),
                       .toolkit = toolkit,
                       .settings = settings,
                       .configuration = configuration.name,
                       .sources = std::move(item.sources),
                       .place = std::move(item.place),
                       .setting_flags = std::move(item.settings),
                       .all_read = configuration.unread_imports.empty(),
                       .files = &files});
  }
  return audited;
}

bool is_literal(std::string_view word) {
  const bool is_cut = contains(word, "...") || contains(word, "…");
  return word.find_first_of("$%<{[") == std::string::npos && !is_cut;
}

}  // namespace shim::audit
