// Reads the sources of a compile for what it needs restored.
#include <fmt/core.h>

#include <algorithm>

#include "command/paths.hpp"
#include "compat/lockstep.hpp"
#include "compat/needs.hpp"
#include "platform/files.hpp"
#include "sources/api_uses.hpp"
#include "text/encoding.hpp"

namespace shim::compat {
namespace {

// From this compute capability on, the threads of a warp are scheduled independently.
constexpr int volta = 70;

sources::Compilation compilation_of(const Command& command, const Toolkit& toolkit) {
  sources::Compilation compilation{.cuda = toolkit.version, .definitions = command.values("define-macro")};
  for (const Target& target : targets_of(command, toolkit)) add_once(compilation.gpus, target.arch.number);

  // With -arch=native the GPU is not known here, and a recent one needs the most.
  if (compilation.gpus.empty() && !toolkit.architectures.empty()) {
    compilation.gpus.push_back(toolkit.architectures.back().number);
  }
  for (const std::string& folder : command.values("include-path")) {
    compilation.include_folders.push_back(command.call().path_of(folder));
  }
  return compilation;
}

std::string text_of(const sources::SourceFile& file) {
  if (!file.is_read) return "";
  return decode(platform::read_file_if_possible(file.path, sources::max_source_bytes).value_or(""));
}

// Old code adds overloads of the shuffles for its own types, in terms of the toolkit's. Without those, such an overload
// can compile and call itself. A modern stand-in is written in terms of the masked shuffle instead.
bool extends_unmasked_shuffles(const sources::SourceFile& file, std::string_view text) {
  return std::ranges::any_of(file.outline.landmarks, [&](const sources::Landmark& landmark) {
    const bool is_own = landmark.kind == sources::Landmark::Kind::own_name;
    return is_own && landmark.api->group == ApiGroup::unmasked_warp && !contains(text, landmark.name + "_sync");
  });
}

// Gathers the needs of one source at a time.
class SourceReader {
 public:
  SourceReader(const Command& command, const Toolkit& toolkit)
      : command_(command), compilation_(compilation_of(command, toolkit)) {}

  void read(const std::string& source) {
    const bool is_forced = command_.has("x");
    compilation_.is_cuda = is_forced ? command_.value("x") == "cu" : lower(extension_of(source)) == ".cu";
    const auto unit = sources::read_translation_unit(tree_, command_.call().path_of(source), compilation_);

    for (const sources::ApiUse& use : unit.uses) note_use(use);
    const bool is_for_volta = std::ranges::any_of(compilation_.gpus, [](int gpu) { return gpu >= volta; });
    if (compilation_.is_cuda && is_for_volta) note_warp_code(unit);
  }

  CompatNeeds take() { return std::move(needs_); }

 private:
  void note_use(const sources::ApiUse& use) {
    const RemovedApi& api = *use.api;
    if (!api.is_restored() || api.kind == ApiKind::indirect_include) return;

    needs_.groups.insert(api.group);
    needs_.rewriting = needs_.rewriting || api.needs_rewriting();
    if (api.group == ApiGroup::unmasked_warp) note_lockstep(*use.file, use.line, use.name + " has no mask");
    if (api.kind == ApiKind::symbol_call && needs_.string_symbol.empty()) {
      needs_.string_symbol = describe_place(*use.file, use.line, use.name + " is given a string as its symbol");
    }
  }

  void note_warp_code(const sources::TranslationUnit& unit) {
    std::vector<const sources::SourceFile*> files(unit.files.begin(), unit.files.end());
    std::ranges::sort(files, {}, &sources::SourceFile::path);

    for (const sources::SourceFile* file : files) {
      const std::string text = text_of(*file);
      if (extends_unmasked_shuffles(*file, text)) {
        needs_.groups.insert(ApiGroup::unmasked_warp);
        note_lockstep(*file, first_own_name(*file), "a shuffle has no mask");
      }

      const auto exchange = needs_.lockstep.empty() ? first_unsynchronized_exchange(text) : std::nullopt;
      if (exchange) note_lockstep(*file, *exchange, "threads exchange values through volatile memory with no barrier");
    }
  }

  static std::size_t first_own_name(const sources::SourceFile& file) {
    return std::ranges::find(file.outline.landmarks, sources::Landmark::Kind::own_name, &sources::Landmark::kind)->line;
  }

  void note_lockstep(const sources::SourceFile& file, std::size_t line, std::string_view what) {
    if (needs_.lockstep.empty()) needs_.lockstep = describe_place(file, line, what);
  }

  std::string describe_place(const sources::SourceFile& file, std::size_t line, std::string_view what) const {
    const std::string path = relative_to(command_.call().directory, file.path, command_.syntax());
    return fmt::format("{}:{}: {}", path, line, what);
  }

  const Command& command_;
  sources::Compilation compilation_;
  sources::SourceTree tree_;
  CompatNeeds needs_;
};

}  // namespace

CompatNeeds needs_of_sources(const Command& command, const Toolkit& toolkit) {
  SourceReader reader(command, toolkit);
  for (const std::string& source : command.sources()) reader.read(source);
  return reader.take();
}

}  // namespace shim::compat
