// The check dll-copy finds commands, items and Copy tasks that take CUDA's DLLs from where they no longer are.
#include <fmt/format.h>

#include <algorithm>
#include <boost/regex.hpp>

#include "audit/checks/checks.hpp"
#include "audit/spellings.hpp"
#include "command/paths.hpp"
#include "toolkit/release_changes.hpp"

namespace shim::audit {
namespace {

// The project's own files stay where they are, whatever their folders are called.
bool is_own_path(const std::string& path, const msbuild::CommandStep& step, const ProjectView& view) {
  const bool has_folder = path.find_first_of("\\/") != std::string::npos;
  if (!has_folder || path.starts_with('%') || contains(lower(path), "nvidia gpu computing")) return false;
  if (path.starts_with("$(")) return starts_with_ignoring_case(path, "$(Solution");
  if (!is_absolute(path, Syntax::windows) && !path.starts_with('/')) return true;

  const std::string solution = view.configuration.property("SolutionDir").plain();
  const Words roots{msbuild::folder_of(view.project.path), msbuild::folder_of(step.place.file), solution};
  return std::ranges::any_of(roots, [&](auto& root) { return !root.empty() && starts_with_ignoring_case(path, root); });
}

// The words of a step, without their quotes, that may name files of a toolkit.
Words toolkit_words(const msbuild::CommandStep& step, const ProjectView& view) {
  static const boost::regex word(R"((?:"[^"\r\n]*"|[^\s"])+)");
  Words words;
  if (step.type == "Copy") {
    words = {step.text};
  } else {
    words.assign(boost::sregex_token_iterator(step.text.begin(), step.text.end(), word), {});
  }
  for (std::string& each : words) each = replace_all(each.starts_with('(') ? each.substr(1) : each, "\"", "");
  std::erase_if(words, [&](const std::string& each) { return is_own_path(each, step, view); });
  return words;
}

// A command can take a wildcard, but MSBuild expands none in a task, so a Copy needs the exact name. Only the name of
// cudart follows from the release, so the result is empty for a Copy of another library.
std::string new_dll_name(const std::string& start, const msbuild::CommandStep& step, Version cuda) {
  if (step.type != "Copy") return start + "*.dll";
  const bool is_known = starts_with_ignoring_case(start, "cudart") && cuda >= first_with_major_in_cudart_name;
  return is_known ? fmt::format("{}{}.dll", start, cuda.major) : "";
}

// Adds `\x64` wherever a command takes DLLs straight from the toolkit's `bin`.
void add_dll_folder(const msbuild::CommandStep& step, const ProjectView& view, Finding& finding) {
  for (const std::string& text : toolkit_words(step, view)) {
    const std::string_view word = text;
    const std::size_t name_start = word.find_last_of("\\/") + 1;
    const std::string folder = lower(trim(word.substr(0, name_start), "\\/"));
    const bool is_in_bin = folder.ends_with("bindir)") ||
                           (folder.ends_with("bin") && (contains(folder, "cuda") || contains(folder, "\\v1")));
    if (!is_in_bin || !ends_with_ignoring_case(word, ".dll")) continue;

    // The folder may be spelt with a property, so the file is searched only for the `bin\` or `ir)\` before the name.
    const std::string_view tail = word.substr(name_start - 4, 4);
    const std::string spelling = std::string(tail) + std::string(word.substr(name_start));
    for (const Position position : find_all_in_element(step.place, spelling, view.files)) {
      add_once(finding.remedies, replacement(position + 4, 0, std::string("x64") + tail.back()));
    }
  }
}

// Whether the step is the destination of a Copy task whose source is the toolkit's file of that name.
bool is_name_of_copy(const std::string& name, const msbuild::CommandStep& step, const ProjectView& view) {
  return step.type == "Copy" && std::ranges::any_of(view.needs.steps, [&](const msbuild::CommandStep& other) {
           return other.type == "Copy" && contains(other.text, name) && !is_own_path(other.text, other, view);
         });
}

// The number in `cudart64_100.dll` is the release's, so a pattern takes its place.
void check_dll_names(const msbuild::CommandStep& step, const ProjectView& view, FindingList& found) {
  for (const std::string& name : step.versioned_dlls) {
    const std::size_t number = name.find("64_") + 3;
    const bool is_runtime = starts_with_ignoring_case(name, "cudart");
    const bool is_current = name.substr(number).starts_with(std::to_string(view.options.cuda.major));
    const auto names_it = [&](const std::string& word) { return contains(word, name); };
    if (is_current || starts_with_ignoring_case(name, "cudnn")) continue;
    if (std::ranges::none_of(toolkit_words(step, view), names_it) && !is_name_of_copy(name, step, view)) continue;

    // Each of the other libraries has a version of its own, which may well have stayed.
    const std::string pattern = new_dll_name(name.substr(0, number), step, view.options.cuda);
    Finding finding{.check = CheckId::dll_copy,
                    .severity = is_runtime ? Severity::error : Severity::warning,
                    .place = step.place,
                    .message = fmt::format("the command names {}, which is another release's file", name),
                    .fix = pattern.empty() ? "Name the new release's file, or list it as an item with a pattern."
                                           : fmt::format("Copy `{}`.", pattern),
                    .cause = name};

    // A pattern can stand for the file that is copied, but not for the name of its copy.
    const auto takes_pattern = [&](std::string_view line) {
      return !contains(line, name) || (line.find(name) == line.rfind(name) && contains(lower(line), "copy"));
    };
    if (step.type == "Copy" ? !pattern.empty() : std::ranges::all_of(split(step.text, "\r\n"), takes_pattern)) {
      for (const Position position : find_all_in_element(step.place, name, view.files)) {
        finding.remedies.push_back(
            replacement(position + static_cast<Position>(number), name.size() - number, pattern.substr(number)));
      }
    }
    found.push_back(std::move(finding));
  }
}

}  // namespace

void check_dll_copies(const ProjectView& view, FindingList& found) {
  if (!view.options.cuda.known()) return;
  for (const msbuild::CommandStep& step : view.needs.steps) {
    check_dll_names(step, view, found);
    if (!step.copies_dlls_from_bin || view.options.cuda < first_with_dlls_in_x64) continue;
    const auto is_in_bin = [](const std::string& word) {
      return contains(lower(word), "cuda") && contains(lower(word), "bin");
    };
    if (std::ranges::none_of(toolkit_words(step, view), is_in_bin)) continue;

    Finding finding{.check = CheckId::dll_copy,
                    .severity = Severity::error,
                    .place = step.place,
                    .message = "the command copies DLLs from the toolkit's `bin`, which no longer holds them",
                    .fix = "Copy them from `bin\\x64`."};
    add_dll_folder(step, view, finding);
    found.push_back(std::move(finding));
  }
}

}  // namespace shim::audit
