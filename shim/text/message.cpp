#include "text/message.hpp"

#include <fmt/core.h>

#include <array>

#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace shim {
namespace {

constexpr auto titles = std::to_array<CodeTitle>({
    {Code::no_nvcc, "No real nvcc was found"},
    {Code::invalid_settings, "The settings are not valid"},
    {Code::proxy_loop, "The proxy would call itself"},
    {Code::cannot_start, "nvcc could not be started"},
    {Code::foreign_settings, "A settings file of another user was ignored"},
    {Code::no_architecture_left, "The toolkit supports none of the architectures"},
    {Code::architectures_changed, "Architectures that the toolkit rejects were changed"},
    {Code::architectures_replaced, "Every architecture was replaced by the nearest"},
    {Code::architectures_narrowed, "The setting `only` chose the architectures"},
    {Code::standard_changed, "The C++ standard was changed"},
    {Code::relaxed_constexpr_added, "--expt-relaxed-constexpr was added after an error"},
    {Code::preprocessor_changed, "MSVC's conforming preprocessor was turned on"},
    {Code::safety_check_lifted, "A vendor's version check was lifted"},
    {Code::host_compiler_chosen, "Another host compiler was chosen"},
    {Code::rule_changed_target, "A rule of your own changed the architectures or the standard"},
    {Code::layout_for_host_only, "A flag that changes the layout of data reaches only host code"},
    {Code::library_replaced, "A library that the toolkit has removed was replaced or left out"},
    {Code::warp_lockstep, "Old code counts on the threads of a warp running in lockstep"},
    {Code::string_symbol, "Old code names a device variable by a string"},
    {Code::vendored_library_skipped, "The toolkit's CUB and Thrust were used in place of the project's older copy"},
    {Code::project_retargeted, "A project was built with other tools than it asks for"},
    {Code::include_added, "A standard header that the code lacks was included"},
    {Code::template_stubs_restored, "Kernel templates were linked as before CUDA 13"},
});

// Where a line has the word "error" or "warning", and the colon that makes MSBuild take it for one.
struct Category {
  std::size_t start = std::string_view::npos;
  std::size_t colon = std::string_view::npos;
};

// Finds the first `WORD [CODE] :` in lower-case text, from `from` on.
Category find_category(std::string_view text, std::string_view word, std::size_t from = 0) {
  for (auto at = text.find(word, from); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (at > 0 && !is_space(text[at - 1]) && text[at - 1] != ':') continue;
    auto end = at + word.size();
    if (end < text.size() && is_space(text[end])) {
      const auto code_start = text.find_first_not_of(" \t", end);
      const auto code_end = text.find_first_of(": ", code_start);
      end = text.find_first_not_of(" \t", code_end);
    }
    if (end < text.size() && text[end] == ':') return {at, end};
  }
  return {};
}

// The form that MSBuild's documentation calls canonical, which Visual Studio shows in its Error List.
std::string canonical_line(std::string_view origin, std::string_view category, Code code, std::string_view text) {
  return printable_line(fmt::format("{} : {} {}: {}", origin, category, name_of(code), text)) + '\n';
}

}  // namespace

std::span<const CodeTitle> code_titles() { return titles; }

std::string name_of(Code code) { return fmt::format("SHIM{}", static_cast<int>(code)); }

std::string error_line(Code code, std::string_view text, std::string_view origin) {
  return canonical_line(origin, "error", code, text);
}

std::string warning_line(Code code, std::string_view text, std::string_view origin) {
  return canonical_line(origin, "warning", code, text);
}

std::string note_line(std::string_view text) {
  std::string line = printable_line(text);
  std::string folded = lower(line);
  for (const std::string_view word : {"error", "warning"}) {
    for (Category found = find_category(folded, word); found.start != std::string_view::npos;
         found = find_category(folded, word, found.start)) {
      line[found.colon] = folded[found.colon] = ';';
    }
  }
  return "nvcc-shim: note: " + line + '\n';
}

bool is_error_line(std::string_view line) {
  constexpr std::size_t length_read_by_msbuild = 400;
  const std::string text = lower(line.substr(0, length_read_by_msbuild));
  return find_category(text, "error").start < find_category(text, "warning").start;
}

}  // namespace shim
