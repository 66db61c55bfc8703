#include "diagnose/failure_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "diagnose/first_error.hpp"
#include "diagnose/proxy_lines.hpp"
#include "logs/pattern.hpp"

namespace shim::diagnose {
namespace {

enum class Meaning {
  report,     // Something has failed.
  complaint,  // Something is wrong, which may be why.
  success,    // A tool has finished well.
};

// Some words are common in prose, and count only where a message starts: at the start of a line or after a colon.
enum class Placement { anywhere, opens_message };

// One or more whole words, spelt as in OutputText::folded. A phrase outside ASCII also matches inside a word, and one
// that ends in `_` matches the start of a constant in capitals.
struct Phrase {
  std::string_view words;
  Meaning meaning;
  Placement placement = Placement::anywhere;
};

constexpr auto phrases = std::to_array<Phrase>({
    {"failed", Meaning::report},
    {"failure", Meaning::report},
    {"fatal", Meaning::report},
    {"aborted", Meaning::report},
    {"aborting", Meaning::report},
    {"error", Meaning::report},
    {"errors", Meaning::report},
    {"traceback", Meaning::report},
    {"exit code", Meaning::report},
    {"exit status", Meaning::report},
    {"exited with", Meaning::report},
    {"return code", Meaning::report},
    {"non-zero code", Meaning::report},
    {"non-zero exit", Meaning::report},
    {"core dumped", Meaning::report},
    {"cuda_error_", Meaning::report},
    {"nvrtc_error_", Meaning::report},
    {"fehler", Meaning::report},
    {"fehlgeschlagen", Meaning::report},
    {"erreur", Meaning::report},
    {"errore", Meaning::report},
    {"échec", Meaning::report},
    {"Ошибка", Meaning::report},
    {"ошибка", Meaning::report},
    {"错误", Meaning::report},
    {"失败", Meaning::report},
    {"エラー", Meaning::report},
    {"失敗", Meaning::report},
    {"오류", Meaning::report},
    {"실패", Meaning::report},

    {"no such file", Meaning::complaint},
    {"not found", Meaning::complaint},
    {"permission denied", Meaning::complaint},
    {"access is denied", Meaning::complaint},
    {"cannot find", Meaning::complaint},
    {"timed out", Meaning::complaint},
    {"out of memory", Meaning::complaint},
    {"illegal instruction", Meaning::complaint},
    {"is not recognized as", Meaning::complaint},
    {"#error", Meaning::complaint, Placement::opens_message},
    {"is undefined", Meaning::complaint},
    {"undefined symbol", Meaning::complaint},
    {"unresolved external", Meaning::complaint},
    {"is not supported", Meaning::complaint},
    {"is not allowed", Meaning::complaint},
    {"was not declared", Meaning::complaint},
    {"has no attribute", Meaning::complaint},
    {"has no member", Meaning::complaint},
    {"no module named", Meaning::complaint},
    {"does not exist", Meaning::complaint},
    {"can't", Meaning::complaint, Placement::opens_message},
    {"cannot", Meaning::complaint, Placement::opens_message},
    {"could not", Meaning::complaint, Placement::opens_message},
    {"couldn't", Meaning::complaint, Placement::opens_message},
    {"unable to", Meaning::complaint, Placement::opens_message},
    {"invalid", Meaning::complaint, Placement::opens_message},
    {"unknown", Meaning::complaint, Placement::opens_message},
    {"unrecognized", Meaning::complaint, Placement::opens_message},
    {"unsupported", Meaning::complaint, Placement::opens_message},

    {"build succeeded", Meaning::success},
    {"build complete", Meaning::success},
    {"build completed successfully", Meaning::success},
    {"build files have been written", Meaning::success},
    {"[100%] built target", Meaning::success},
    {"successfully built", Meaning::success},
    {"successfully installed", Meaning::success},
    {"finished processing dependencies", Meaning::success},
    {"100% tests passed", Meaning::success},
    {"(ignored)", Meaning::success},
    {"processing triggers for", Meaning::success},
    {"exporting to image", Meaning::success},
});

bool is_beyond_ascii(char c) { return static_cast<unsigned char>(c) >= 0x80; }

// Flags, paths and names hold these words too, as in `-Wno-error=x`, `error.cpp` and `failed()`.
bool ends_word(std::string_view rest) {
  if (rest.empty() || contains(" :,!])'", rest.substr(0, 1))) return true;
  return rest[0] == '.' && (rest.size() == 1 || rest[1] == ' ' || rest[1] == '.');
}

// Every word of a log is looked up, so the phrases are grouped by a hash of their first two bytes.
const std::vector<const Phrase*>& phrases_starting_like(std::string_view text) {
  constexpr std::size_t group_count = 1024;
  const auto group_of = [](std::string_view start) {
    return (static_cast<unsigned char>(start[0]) * 32U + static_cast<unsigned char>(start[1])) % group_count;
  };
  static const auto groups = [&] {
    std::vector<std::vector<const Phrase*>> all(group_count);
    for (const Phrase& phrase : phrases) all[group_of(phrase.words)].push_back(&phrase);
    return all;
  }();
  return groups[group_of(text)];
}

const Phrase* phrase_at(std::string_view folded, std::size_t at) {
  const std::string_view rest = folded.substr(at);
  if (rest.size() < 2) return nullptr;

  for (const Phrase* phrase : phrases_starting_like(rest)) {
    if (!rest.starts_with(phrase->words)) continue;
    if (is_beyond_ascii(rest[0]) || phrase->words.ends_with('_') || ends_word(rest.substr(phrase->words.size()))) {
      return phrase;
    }
  }
  return nullptr;
}

// "error" is also a plain noun, as in "Max error: 0.001" and "error handling", so its neighbours must make it a
// message.
bool uses_error_as_message(std::string_view line) {
  static const logs::Pattern in_capitals(R"((^|[ \[])ERROR([ \]]|:(?! *-?[\d.]+(e-?\d+)?$)))");
  static const logs::Pattern as_label(R"((?i)(^|[ \[(])error ?[:!\]] *+(?![\d.:-]|$|nan|none|no error))");
  static const logs::Pattern in_sentence(
      R"((?i)\b(an|following|[1-9]\d*) errors?( |[.,:]?$)|with errors?[.,:']|with errors?$|(^| )errors? (while|when|during|occurred|in |at |code))"
      R"(|(^| )error ([A-Z]{1,4}\d{4}:|[1-9]\d*(:| *$)|(?!handling|checking|reporting|logging)\w+ing ))");
  return in_capitals.occurs_in(line) || as_label.occurs_in(line) || in_sentence.occurs_in(line);
}

// Status lines of CMake and configure, echoed scripts and quoted source may all hold words of failure.
bool is_status_or_code(std::string_view line) {
  static const logs::Pattern shape(
      R"((?i)^(-- |checking |# |echo |if |copying |adding )|\|\||[;{]$|: In |\b(note|remark|hint|deprecation):)"
      R"(|\[ ?\d+(%|/\d+)\] (building|built target|linking|generating) | -o (failed|failure|fatal)\b)"
      R"(|\b(debconf|invoke-rc\.d): |\bstart \d+: |\. passed )");
  return shape.occurs_in(line);
}

// Summaries count the failures even where there are none, in any language and on either side of the word.
bool denies_failure(std::string_view line) {
  static const logs::Pattern denial(
      R"((?i)\b(0|no|without) (\w+ )?(error|fail|fehler|erreur)|(errors?|fail\w*|fehler|code|status)[ :=]+0\b)"
      R"(|(^|[ ,:])0 ?[\x80-\xff]|[\x80-\xff]:? ?0\b|\b(if|on|in case of) (\w+ ){0,3}(error|fail))");
  return denial.occurs_in(line);
}

// A tool that misses something optional says what it does about that. Many builds also ask git for a version in vain.
bool goes_on_regardless(std::string_view line, Meaning meaning) {
  static const logs::Pattern after_failure(
      "(?i)skipping|ignor(ed|ing)|fall(ing)? ?back|continuing|retrying|"
      "not a git repository|no names found|dependency resolver");
  static const logs::Pattern after_complaint(
      "(?i)skip|disabl|optional|instead|assuming|without|, using |default|ccache");
  return after_failure.occurs_in(line) || (meaning == Meaning::complaint && after_complaint.occurs_in(line));
}

// The warnings of CMake and of Python run over several lines, up to the next status line or quoted call.
bool is_in_warning(std::size_t at, const OutputText& text) {
  constexpr std::size_t longest_warning = 800;
  const std::size_t floor = at - std::min(at, longest_warning);
  static const logs::Pattern open_warning(
      R"((CMake (\w+ )?Warning|[a-z]Warning: [^\n]*\n!!\n)(?!.*(\n-- |\n\[|\n!!\n|CMake Error)))");
  return open_warning.occurs_in(std::string_view(text.shown).substr(floor, at - floor));
}

// A word alone is a value, as in "Version: unknown", and a line that starts in lower case continues a sentence.
bool opens_message(const Phrase& phrase, std::string_view before, std::string_view line) {
  const bool is_alone = before.size() + phrase.words.size() + 1 >= line.size();
  const bool continues_sentence = before.empty() && is_letter(line[0]) && lower(line[0]) == line[0];
  return !is_alone && !continues_sentence && (before.ends_with(": ") || is_line_label(before));
}

bool counts_as_failure(const Phrase& phrase, std::size_t at, const OutputText& text) {
  const std::string_view line = text.line_at(at);

  // Warnings and the source that they quote hold most such words in a long log, and need no regular expression.
  const std::string_view before = text.line_before(at);
  const std::string_view folded_before = std::string_view(text.folded).substr(at - before.size(), before.size());
  if (contains(folded_before, "warn") || text.quotes_source(line)) return false;

  if (phrase.placement == Placement::opens_message && !opens_message(phrase, before, line)) return false;
  if (phrase.words.ends_with('_') && text.shown[at] == text.folded[at]) return false;
  if (is_among(phrase.words, {"error", "errors"}) && !uses_error_as_message(line)) return false;

  if (is_proxy_line(line) || is_intellisense_row(line)) return false;
  return !is_status_or_code(line) && !denies_failure(line) && !goes_on_regardless(line, phrase.meaning) &&
         !is_in_warning(at, text);
}

// The outcome of a search through a part of a text. The lines are views into OutputText::shown.
struct PhraseSearch {
  bool saw_success = false;
  std::string_view first_failure;
  std::string_view first_complaint;
};

PhraseSearch search_phrases(const OutputText& text, std::size_t begin, std::size_t end) {
  const std::string_view folded = text.folded;
  PhraseSearch search;

  for (std::size_t at = begin; at < end; ++at) {
    const char before = at == 0 ? ' ' : folded[at - 1];
    const bool starts_word = before == ' ' || before == '[' || before == '(' || is_beyond_ascii(folded[at]);
    const Phrase* phrase = starts_word ? phrase_at(folded, at) : nullptr;
    if (phrase == nullptr) continue;

    if (phrase->meaning == Meaning::success) {
      search = {true, {}, {}};
      continue;
    }

    const bool is_complaint = phrase->meaning == Meaning::complaint;
    const bool is_needed = (is_complaint ? search.first_complaint : search.first_failure).empty();
    if (!is_needed || !counts_as_failure(*phrase, at, text)) continue;

    if (search.first_failure.empty()) search.first_failure = text.line_at(at);
    if (is_complaint) search.first_complaint = text.line_at(at);
  }
  return search;
}

// A traceback that was cut at both ends has neither its heading nor its exception. A warning's stack has no such lines.
std::string_view frame_of_traceback(const OutputText& text) {
  static const logs::Pattern frame(R"(File "[^"]+", line \d+, in )");
  return text.first_line_with("', line ", [](std::string_view line) { return frame.occurs_in(line); });
}

}  // namespace

FailureWords find_failure_words(const OutputText& text) {
  const PhraseSearch search = search_phrases(text, 0, text.folded.size());
  std::string_view line = search.first_failure;
  if (line.empty() && !search.saw_success) line = frame_of_traceback(text);
  if (line.empty()) return {search.saw_success, std::nullopt};

  return {
      search.saw_success,
      Diagnosis{.kind = Kind::undetermined,
                .message =
                    fmt::format("This line reads like a failure, and no cause is known for it: {}", excerpt(line, 400)),
                .advice = "If the build failed, start with this line, and explain its whole output if this is a part.",
                .rank = Rank::unrecognized,
                .evidence = std::string(line)}};
}

MaybeDiagnosis complaint_above(std::string_view report, const OutputText& text) {
  constexpr std::size_t reach = 600;
  const std::size_t end = report.empty() ? text.shown.size() : std::min(text.shown.size(), text.shown.find(report));
  const std::string_view line = search_phrases(text, end - std::min(end, reach), end).first_complaint;
  if (line.empty()) return std::nullopt;

  return Diagnosis{
      .kind = Kind::undetermined,
      .message = fmt::format("A step failed, and no cause is known for its message: {}", excerpt(line, 400)),
      .advice = "It stands just above the report of the failure, so start with it.",
      .rank = Rank::unrecognized,
      .evidence = std::string(line)};
}

}  // namespace shim::diagnose
