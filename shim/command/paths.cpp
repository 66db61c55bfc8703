#include "command/paths.hpp"

namespace shim {
namespace {

std::string_view slashes(Syntax syntax) { return syntax == Syntax::windows ? "\\/" : "/"; }
bool is_slash(char c, Syntax syntax) { return c == '/' || (c == '\\' && syntax == Syntax::windows); }

// `C:` or `\\server\share`; nothing on POSIX.
std::string_view drive_of(std::string_view path, Syntax syntax) {
  if (syntax != Syntax::windows || path.size() < 2) return {};
  if (is_letter(path[0]) && path[1] == ':') return path.substr(0, 2);
  if (!is_slash(path[0], syntax) || !is_slash(path[1], syntax)) return {};
  const auto server_end = path.find_first_of("\\/", 2);
  return path.substr(0, server_end == std::string_view::npos ? server_end : path.find_first_of("\\/", server_end + 1));
}

bool starts_at_root(std::string_view path, Syntax syntax) {
  const std::size_t drive = drive_of(path, syntax).size();
  return drive > 2 || (drive < path.size() && is_slash(path[drive], syntax));
}

std::vector<std::string_view> names_in(std::string_view path, Syntax syntax) {
  return split(path.substr(drive_of(path, syntax).size()), slashes(syntax));
}

// The standard library's find_last_of would search the list of separators once for each character.
template <class Test>
std::size_t find_last(std::string_view path, Test is_wanted) {
  return static_cast<std::size_t>(path.rend() - std::find_if(path.rbegin(), path.rend(), is_wanted)) - 1;
}

std::string normal_path(std::string_view path, Syntax syntax) {
  const bool rooted = starts_at_root(path, syntax);
  const char slash = slashes(syntax)[0];
  std::string result(drive_of(path, syntax));
  std::ranges::replace(result, '/', slash);
  result.reserve(path.size());
  if (rooted) result += slash;

  const std::size_t start = result.size();
  std::size_t removable = 0;  // The names at the end of the result that a `..` would cancel.
  for (const std::string_view name : names_in(path, syntax)) {
    if (name == ".." && removable > 0) {
      result.resize(std::max(result.rfind(slash) + 1, start + 1) - 1);
      --removable;
    } else if (name != "." && !(name == ".." && rooted)) {
      if (result.size() > start) result += slash;
      result += name;
      if (name != "..") ++removable;
    }
  }
  if (result.empty() && !path.empty()) return ".";
  return result;
}

}  // namespace

bool is_absolute(std::string_view path, Syntax syntax) { return starts_at_root(path, syntax); }

std::string_view file_name(std::string_view path, Syntax syntax) {
  const auto ends_folder = [&](char c) { return is_slash(c, syntax) || (c == ':' && syntax == Syntax::windows); };
  return path.substr(find_last(path, ends_folder) + 1);
}

std::string_view parent_of(std::string_view path, Syntax syntax) {
  const auto slash = find_last(path, [&](char c) { return is_slash(c, syntax); });
  if (slash == std::string_view::npos) return {};
  return path.substr(0, slash == drive_of(path, syntax).size() ? slash + 1 : slash);
}

std::string_view stem_of(std::string_view path, Syntax syntax) {
  const std::string_view name = file_name(path, syntax);
  return name.substr(0, name.size() - extension_of(name).size());
}

std::string_view extension_of(std::string_view path) {
  const auto dot = find_last(path, [](char c) { return c == '.' || c == '/' || c == '\\'; });
  return dot != std::string_view::npos && path[dot] == '.' ? path.substr(dot) : std::string_view{};
}

std::string resolve(std::string_view directory, std::string_view path, Syntax syntax) {
  if (directory.empty() || !drive_of(path, syntax).empty()) return normal_path(path, syntax);
  if (starts_at_root(path, syntax)) return normal_path(std::string(drive_of(directory, syntax)).append(path), syntax);
  return normal_path(std::string(directory).append(is_slash(directory.back(), syntax) ? "" : "/").append(path), syntax);
}

std::string relative_to(std::string_view directory, std::string_view path, Syntax syntax) {
  const std::string from = normal_path(directory, syntax);
  const std::string to = normal_path(path, syntax);
  if (!is_absolute(from, syntax) || !is_absolute(to, syntax) ||
      !equal_ignoring_case(drive_of(from, syntax), drive_of(to, syntax))) {
    return std::string(path);
  }
  const auto up = names_in(from, syntax);
  const auto down = names_in(to, syntax);
  const auto [last_up, first_down] = std::mismatch(up.begin(), up.end(), down.begin(), down.end(), [&](auto a, auto b) {
    return syntax == Syntax::windows ? equal_ignoring_case(a, b) : a == b;
  });
  Words names(static_cast<std::size_t>(up.end() - last_up), "..");
  append(names, Words(first_down, down.end()));
  return names.empty() ? "." : join(names, slashes(syntax).substr(0, 1));
}

std::string path_key(std::string_view path, Syntax syntax) {
  return syntax == Syntax::windows ? lower(normal_path(path, syntax)) : normal_path(path, syntax);
}

bool is_named_nvcc(std::string_view program) {
  return is_among(lower(file_name(program, Syntax::windows)), {"nvcc", "nvcc.exe"});
}

}  // namespace shim
