#include "logs/lines.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace shim::logs {
namespace {

// The characters that forums and translated messages use in place of plain spaces and quotes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 13> typography{{
    {"\xc2\xa0", " "},  // French puts no-break spaces inside its quotes.
    {"\xe2\x80\xaf", " "},
    {"\xef\xbb\xbf", ""},  // A byte order mark is left where files were joined.
    {"« ", "\""},
    {" »", "\""},
    {"«", "\""},
    {"»", "\""},
    {"“", "\""},
    {"”", "\""},
    {"„", "\""},
    {"″", "\""},
    {"‘", "'"},
    {"’", "'"},
}};

// Accepts `2026-01-31T12:00:00.1234567Z`, `[12:00:00]`, and each word of `2026-01-31 12:00:00,123`.
bool is_time_stamp(std::string_view word) {
  if (word.size() < 8 || word.find_first_not_of("0123456789-:.,+TZ[]") != std::string_view::npos) return false;
  return std::ranges::count(word, ':') >= 2 || (trim(word, "[").size() == 10 && std::ranges::count(word, '-') == 2);
}

// Docker prints the seconds that have passed with at least four digits, which tells `13.48` from the release 13.4.
bool is_docker_time(std::string_view word) {
  return word.size() >= 5 && trim(word, "0123456789") == "." && word.front() != '.' && word.back() != '.';
}

// `gh run view --log` puts the job and the step before the time stamp, with tabs.
std::string_view without_job_and_step(std::string_view line) {
  const std::size_t tab = line.substr(0, 200).find("\t20");
  if (tab == std::string_view::npos) return line;

  const std::string_view rest = line.substr(tab + 1);
  return is_time_stamp(rest.substr(0, rest.find(' '))) ? rest : line;
}

// Cargo passes a compiler's errors on as warnings: `cargo:warning=TEXT`, and then `warning: NAME@1.0: TEXT`.
std::string_view without_cargo_label(std::string_view line) {
  constexpr std::string_view in_script = "cargo:warning=";
  constexpr std::string_view on_console = "warning: ";
  const std::string_view text = line.substr(std::min(line.size(), line.find_first_not_of(' ')));
  if (text.starts_with(in_script)) return text.substr(in_script.size());
  if (!text.starts_with(on_console)) return line;

  const std::string_view rest = text.substr(on_console.size());
  const std::string_view package = rest.substr(0, rest.find(' '));
  return contains(package, "@") && package.ends_with(':') ? rest.substr(package.size()) : line;
}

// Removes what a Markdown quote, a CI service, Docker, rattler-build or an editor puts before every line.
std::string_view without_labels(std::string_view line) {
  constexpr std::size_t longest_label = 40;
  if (line.starts_with(" │")) line.remove_prefix(1);
  line = without_job_and_step(line);

  for (bool after_step = false;;) {
    const std::string_view start = line.substr(0, longest_label);
    const std::string_view word = start.substr(0, start.find(' '));

    // Docker prints the number of its step and then the seconds that have passed: `#12 3.456`. Its summary of a
    // failed step has the seconds alone.
    const bool step = word.size() > 1 && word[0] == '#' && parse_integer(word.substr(1));
    const bool seconds = after_step ? !word.empty() && trim(word, "0123456789.").empty() : is_docker_time(word);
    const bool is_label = step || seconds ||
                          is_among(word, {">", ">>", "│", "[build]", "[cmake]", "DEBUG", "remote:"}) ||
                          is_time_stamp(word);
    if (!is_label) break;

    line.remove_prefix(std::min(line.size(), word.size() + 1));
    after_step = step;
  }

  for (const std::string_view label : {"##[error]", "##[warning]"}) {
    if (line.starts_with(label)) line.remove_prefix(label.size());
  }
  return without_cargo_label(line);
}

// Removes MSBuild's prefix, `  12>` or `12:3>`, and returns the project's number. Returns 0 if there is none.
int take_project_number(std::string_view& line) {
  const std::size_t start = line.find_first_not_of(' ');
  if (start == std::string_view::npos || !is_digit(line[start])) return 0;

  const std::size_t end = line.find_first_not_of("0123456789:", start);
  if (end == std::string_view::npos || line[end] != '>' || end - start > 9) return 0;

  const std::string_view number = line.substr(start, std::min(end, line.find(':', start)) - start);
  line.remove_prefix(end + 1);
  return static_cast<int>(parse_integer(number).value_or(0));
}

// A search for one character is many times quicker than one for either of two. It goes in short steps, or a text with
// only one kind of line break would be searched to its end for each line.
std::string_view up_to_line_break(std::string_view text) {
  constexpr std::size_t step = 512;
  for (std::size_t start = 0; start < text.size(); start += step) {
    const std::string_view part = text.substr(start, step);
    const std::size_t end = std::min(part.find('\n'), part.find('\r'));
    if (end != std::string_view::npos) return text.substr(0, start + end);
  }
  return text;
}

LogLine log_line_of(std::string_view line) {
  // Colours and the zeros that a crash leaves are dropped. Bytes of other code pages survive the round trip.
  std::string plain;
  if (line.find('\x1b') != std::string_view::npos || line.find('\0') != std::string_view::npos) {
    plain = line;
    std::erase(plain, '\0');
    plain = as_bytes(printable(as_unicode(plain)));
    line = plain;
  }

  const std::size_t with_labels = line.size();
  line = without_labels(line);

  std::size_t characters = line.size();
  std::size_t wide = 0;
  for (const char c : line) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80U) continue;
    characters -= byte < 0xC0U ? 1 : 0;
    wide += byte >= 0xE3U ? 1 : 0;  // Characters from U+3000 on take two cells.
  }

  LogLine result;
  const std::size_t bytes = line.size();
  result.widths = {characters, characters + wide, bytes, characters + with_labels - bytes};
  result.project = take_project_number(line);
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
  result.margin = bytes - line.size();
  result.text = line;

  if (characters != bytes) {
    for (const auto& [from, to] : typography) {
      if (contains(result.text, from)) result.text = replace_all(result.text, from, to);
    }
  }
  return result;
}

}  // namespace

void read_log_lines(TextStream& text, const LogLineSink& visit) {
  std::string line;
  std::size_t number = 1;
  bool cut = false;
  bool after_return = false;
  const auto finish_line = [&] {
    LogLine finished = log_line_of(line);
    finished.number = number++;
    finished.cut = std::exchange(cut, false);
    line.clear();
    visit(std::move(finished));
  };

  for (std::string_view piece = text.peek(); !piece.empty(); piece = text.peek()) {
    const std::string_view part = up_to_line_break(piece);
    if (!part.empty()) after_return = false;

    cut = cut || line.size() + part.size() > max_log_line_bytes;
    line += part.substr(0, max_log_line_bytes - line.size());
    text.take(part.size());
    if (part.size() == piece.size()) continue;

    // Any run of carriage returns with one line feed ends one line. A progress display uses carriage returns alone.
    if (!after_return) finish_line();
    after_return = piece[part.size()] == '\r';
    text.take(1);
  }
  if (!line.empty()) finish_line();
}

}  // namespace shim::logs
