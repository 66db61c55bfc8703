#include "text/strings.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <numeric>

namespace shim {
namespace {

// The number of insertions, deletions, replacements and swaps of neighbours that turn one text into the other. Only
// the last three rows of the usual table are kept.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower(c);
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return result;
}

std::string slashed(std::string_view path) { return replace_all(lower(path), "\\", "/"); }

std::string_view trim(std::string_view text, std::string_view characters) {
  const auto first = text.find_first_not_of(characters);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(characters) - first + 1);
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         std::equal(a.begin(), a.end(), b.begin(), [](char x, char y) { return x == y || lower(x) == lower(y); });
}

bool starts_with_ignoring_case(std::string_view text, std::string_view start) {
  return equal_ignoring_case(text.substr(0, start.size()), start);
}

bool ends_with_ignoring_case(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && equal_ignoring_case(text.substr(text.size() - end.size()), end);
}

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
  const auto start = text.find(open);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + open.size());
  const auto end = text.find(close);
  return end == std::string_view::npos ? std::string_view{} : text.substr(0, end);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  constexpr std::size_t usual_count = 16;
  std::vector<std::string_view> pieces;
  pieces.reserve(std::min(usual_count, (text.size() + 1) / 2));

  // A table is used because find_first_of would search `separators` once for each character.
  std::array<bool, 256> separates{};
  for (const char c : separators) separates[static_cast<unsigned char>(c)] = true;

  for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && !separates[static_cast<unsigned char>(text[end])]) ++end;
    if (end > start) pieces.push_back(text.substr(start, end - start));
  }
  return pieces;
}

std::string join(const Words& words, std::string_view separator) {
  std::string result;
  for (const std::string& word : words) {
    if (&word != words.data()) result += separator;
    result += word;
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string nearest(std::string_view word, const Words& candidates) {
  constexpr std::size_t longest_name = 64;
  const std::string sought = lower(word.substr(0, longest_name));
  std::string best;
  std::size_t best_distance = std::max<std::size_t>(2, sought.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::string name = lower(candidate);
    std::size_t distance = edit_distance(sought, name);
    if (sought.size() > 3 && name.size() > 3 && (contains(name, sought) || contains(sought, name))) {
      distance = std::min<std::size_t>(distance, 2);
    }
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string unknown_word(std::string_view what, std::string_view word, const Words& known) {
  const std::string meant = nearest(word, known);
  if (meant.empty()) return fmt::format("unknown {} '{}'; the known ones are {}", what, word, join(known, ", "));
  return fmt::format("unknown {} '{}'; did you mean '{}'?", what, word, meant);
}

bool matches_glob(std::string_view pattern, std::string_view path) {
  const std::string glob = slashed(pattern);
  const std::string text = slashed(path);

  // reached[i] says whether the pattern so far can match up to text[i]. Each part of the pattern updates that in one
  // pass.
  std::vector<bool> reached(text.size() + 1);
  for (std::size_t i = 0; i <= text.size(); ++i) reached[i] = i == 0 || (text[i - 1] == '/' && !glob.starts_with('/'));

  for (std::size_t at = glob.starts_with("./") ? 2 : 0; at < glob.size();) {
    const std::string_view rest = std::string_view(glob).substr(at);
    const bool any_folders = rest.starts_with("**/");
    const bool anything = rest.starts_with("**");

    std::vector<bool> next(text.size() + 1);
    bool earlier = false;  // Whether any position before i was reached.
    for (std::size_t i = 0; i <= text.size(); ++i) {
      const bool after_slash = i > 0 && text[i - 1] == '/';
      if (any_folders) {
        next[i] = reached[i] || (earlier && after_slash);
      } else if (anything) {
        next[i] = reached[i] || earlier;
      } else if (rest[0] == '*') {
        next[i] = reached[i] || (i > 0 && next[i - 1] && !after_slash);
      } else {
        next[i] = i > 0 && reached[i - 1] && (rest[0] == '?' ? !after_slash : rest[0] == text[i - 1]);
      }
      earlier = earlier || reached[i];
    }

    reached.swap(next);
    at += 1 + (anything ? 1 : 0) + (any_folders ? 1 : 0);
  }
  return reached.back();
}

std::string first_few(const Words& words, std::size_t most) {
  if (words.size() <= most) return join(words, ", ");
  const Words shown(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(most));
  return fmt::format("{} and {} more", join(shown, ", "), words.size() - most);
}

// This is FNV-1a. Fingerprints are stored, and the standard library's hash differs between platforms and releases.
std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace shim
