#include "msbuild/value.hpp"

#include <algorithm>
#include <charconv>

namespace shim::msbuild {

std::string unescape(std::string_view text) {
  if (text.find('%') == std::string_view::npos) return std::string(text);

  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned code = 0;
    const char* digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
      result += static_cast<char>(code);
      i += 2;
    } else {
      result += text[i];
    }
  }
  return result;
}

bool Value::is_written() const { return !origins.empty() && !origins.back()->is_default; }

Words Value::items() const {
  Words result;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(';', start), text.size());
    const std::string_view item = trim(std::string_view(text).substr(start, end - start));
    if (!item.empty()) result.push_back(unescape(item));
  }
  return result;
}

Place Value::place_of(std::string_view part) const {
  const std::string wanted = lower(part);
  const auto rank = [&](const auto& origin) {
    return std::pair(contains(lower(origin->written), wanted), !origin->is_default);
  };
  const auto best = std::ranges::max_element(origins.rbegin(), origins.rend(), {}, rank);
  return best == origins.rend() ? Place{} : (*best)->place;
}

Value value_at(std::string text, Place place, bool is_default) {
  auto origin = std::make_shared<const Origin>(Origin{std::move(place), text, is_default});
  return {std::move(text), {std::move(origin)}};
}

bool IgnoringCase::operator()(std::string_view a, std::string_view b) const {
  // Any order will do, and most names differ in length.
  if (a.size() != b.size()) return a.size() < b.size();
  return a != b && std::ranges::lexicographical_compare(a, b, [](char x, char y) { return lower(x) < lower(y); });
}

const Value& value_in(const Values& values, std::string_view name) {
  static const Value none;
  const auto found = values.find(name);
  return found == values.end() ? none : found->second;
}

}  // namespace shim::msbuild
