#include "proxy/excerpt.hpp"

#include <algorithm>

namespace shim::proxy {
namespace {

constexpr std::size_t part_bytes = 12 << 10;
constexpr std::string_view gap = "\n[...]\n";

// Moves bytes into `part` until it is full.
void fill(std::string& part, std::string_view& bytes) {
  const std::string_view taken = bytes.substr(0, part_bytes - part.size());
  part += taken;
  bytes.remove_prefix(taken.size());
}

std::size_t find_error(std::string_view text) { return std::min(text.find(": error"), text.find("fatal")); }

}  // namespace

void Excerpt::add(std::string_view bytes) {
  total_bytes_ += bytes.size();
  if (start_.size() < part_bytes) {
    fill(start_, bytes);
    start_has_error_ = find_error(start_) != std::string::npos;
  }
  if (!around_error_.empty()) {
    fill(around_error_, bytes);
  } else if (const auto error = start_has_error_ ? std::string::npos : find_error(bytes); error != std::string::npos) {
    const std::size_t line = bytes.rfind('\n', error) + 1;
    end_ += bytes.substr(0, line);
    // Where nothing has been dropped yet, there is no gap to mark.
    if (start_.size() + end_.size() + bytes.size() - line == total_bytes_ && end_.size() < part_bytes) {
      start_ += end_;
    } else {
      start_ += gap;
    }
    end_.clear();
    bytes.remove_prefix(line);
    fill(around_error_, bytes);
  }

  // The start of a long piece would only be dropped again.
  end_ += bytes.substr(bytes.size() - std::min(bytes.size(), 2 * part_bytes + 1));
  if (end_.size() > 2 * part_bytes) end_.replace(0, end_.size() - part_bytes, gap);
}

std::string Excerpt::text() const { return start_ + around_error_ + end_; }

}  // namespace shim::proxy
