// The second and third pass: item definitions, then items.
#include <algorithm>
#include <functional>

#include "command/paths.hpp"
#include "msbuild/evaluation.hpp"

namespace shim::msbuild {
namespace {

constexpr std::size_t cost_of_item = 256;

bool is_item_operation(std::string_view attribute) {
  return is_among(lower(attribute), {"include", "exclude", "remove", "update", "condition", "label"});
}

bool depends_on_item(std::string_view name) {
  return is_among(lower(name), {"identity", "filename", "extension", "fullpath", "relativedir", "recursivedir",
                                "directory", "rootdir"});
}

std::optional<Value> well_known_metadata(std::string_view name, const Item& item, const std::string& folder) {
  const std::string wanted = lower(name);
  const std::string_view file = file_name(item.include, Syntax::windows);
  if (wanted == "identity") return Value{item.include};
  if (wanted == "filename") return Value{std::string(stem_of(file, Syntax::windows))};
  if (wanted == "extension") return Value{std::string(extension_of(file))};
  if (wanted == "fullpath") return Value{full_path(folder, item.include)};
  if (wanted == "relativedir") return Value{item.include.substr(0, item.include.size() - file.size())};
  return std::nullopt;
}

}  // namespace

void Evaluation::read_metadata(const Element& element, Values& values, const Item* item) {
  const auto look_up = [&](std::string_view name) -> std::optional<Value> {
    if (depends_on_item(name)) return item ? well_known_metadata(name, *item, folder_) : std::nullopt;
    return item ? result.metadata(*item, name) : value_in(values, name);
  };
  scope_.metadata = std::cref(look_up);

  const auto set = [&](const Element& at, std::string_view name, std::string_view text) {
    if (at.truth != Truth::no) assign(values, name, expand_at(at, text), at.truth);
  };
  for (const pugi::xml_attribute attribute : element.node.attributes()) {
    if (!is_item_operation(attribute.name())) set(element, attribute.name(), attribute.value());
  }
  for (const pugi::xml_node node : element.node.children()) {
    if (node.type() == pugi::node_element) set(with_condition(element.child(node)), node.name(), text_of(node));
  }
  scope_.metadata = nullptr;
}

void Evaluation::read_definitions() {
  for (const auto& [element, defaults] : definitions_) {
    if (defaults == Defaults::microsoft) define_microsofts(element);
    if (defaults == Defaults::nvidia) define_nvidias(element);
    if (defaults != Defaults::none) continue;
    const Element group = with_condition(element);
    if (group.truth == Truth::no) continue;
    for (const pugi::xml_node node : group.node.children()) {
      read_metadata(with_condition(group.child(node)), result.definitions[node.name()], nullptr);
    }
  }
}

std::vector<std::size_t> Evaluation::items_matching(const Element& element, std::string_view patterns) {
  const auto key_of = [&](std::string_view type, std::string_view path) {
    return lower(type) + '|' + lower(full_path(folder_, path));
  };
  for (std::size_t i = item_index_.size(); i < result.items.size(); ++i) {
    item_index_.emplace(key_of(result.items[i].type, result.items[i].include), i);
  }
  std::vector<std::size_t> found;
  for (const std::string& pattern : expand_list(element, patterns)) {
    Words keys = {key_of(element.node.name(), pattern)};
    if (pattern.starts_with("@(")) {
      keys.clear();
      scope_.spend(result.items.size());
      for (const Item& item : result.items) {
        if (item.is(between(pattern, "@(", ")"))) keys.push_back(key_of(element.node.name(), item.include));
      }
    }
    for (const std::string& key : keys) {
      const std::string fixed = key.substr(0, key.find_first_of("*?"));
      for (auto at = item_index_.lower_bound(fixed); at != item_index_.end() && at->first.starts_with(fixed); ++at) {
        scope_.spend(key.size());
        const bool fits = has_wildcard(key) ? fits_wildcard(key, at->first) : key == at->first;
        if (fits && !result.items[at->second].type.empty()) found.push_back(at->second);
      }
    }
  }
  return found;
}

void Evaluation::add_items(const Element& element, std::string_view include) {
  Words excluded;
  if (const std::string_view exclude = attribute_of(element.node, "Exclude"); !exclude.empty()) {
    for (const std::string& path : expand_list(element, exclude)) excluded.push_back(full_path(folder_, path));
  }
  const auto add = [&](std::string path, Values metadata, bool certain) {
    scope_.spend(cost_of_item * (1 + metadata.size()) + path.size() * (1 + excluded.size()));
    const auto excludes = [&](const std::string& pattern) { return fits_wildcard(pattern, full_path(folder_, path)); };
    if (std::ranges::any_of(excluded, excludes)) return;
    Item item{element.node.name(), std::move(path), element.place(), std::move(metadata),
              certain && element.truth == Truth::yes};
    read_metadata({element.document, element.node}, item.metadata, &item);
    result.items.push_back(std::move(item));
  };

  for (std::string& path : expand_list(element, include)) {
    if (path.starts_with("@(") && path.ends_with(')')) {
      const std::size_t count = result.items.size();
      scope_.spend(count);
      for (std::size_t i = 0; i < count; ++i) {
        const Item& other = result.items[i];
        if (other.is(between(path, "@(", ")"))) add(other.include, other.metadata, other.certain);
      }
    } else if (has_wildcard(path) && is_reachable(folder_, path)) {
      for (const std::string& file : scope_.disk.matches(folder_, path)) {
        add(relative_to(folder_, file, platform::syntax), {}, true);
      }
    } else {
      add(std::move(path), {}, true);
    }
  }
}

void Evaluation::read_items(std::string_view only) {
  const auto read_item = [&](const Element& element) {
    if (const auto include = attribute_named(element.node, "Include")) return add_items(element, include.value());
    for (const std::size_t i : items_matching(element, attribute_of(element.node, "Update"))) {
      read_metadata(element, result.items[i].metadata, &result.items[i]);
    }
    for (const std::size_t i : items_matching(element, attribute_of(element.node, "Remove"))) {
      result.items[i].certain = false;
      if (element.truth == Truth::yes) result.items[i].type.clear();
    }
  };
  for (const Element& unchecked : item_groups_) {
    const Element group = with_condition(unchecked);
    for (const pugi::xml_node node : group.node.children()) {
      if (node.type() != pugi::node_element || !(only.empty() || is_named(node, only))) continue;
      const Element element = with_condition(group.child(node));
      try {
        if (element.truth != Truth::no) read_item(element);
      } catch (const FileError&) {
        throw;
      } catch (const Error& error) {
        throw FileError(element.place(), error.what());
      }
    }
  }
  std::erase_if(result.items, [](const Item& item) { return item.type.empty(); });
}

void Evaluation::read_tasks() {
  const auto read = [&](const Element& element, const char* attribute, std::vector<Value>& values) {
    try {
      values.push_back(expand_at(element, attribute_of(element.node, attribute)));
    } catch (const FileError&) {
      // MSBuild expands a task only when its target runs, so a fault in one does not stop the project from loading.
    }
  };
  for (const Element& target : targets_) {
    for (const pugi::xml_node task : target.node.children("Exec")) {
      read(target.child(task), "Command", result.exec_commands);
    }
    for (const pugi::xml_node task : target.node.children("Copy")) {
      read(target.child(task), "SourceFiles", result.files_of_targets);
      read(target.child(task), "DestinationFiles", result.files_of_targets);
    }
    for (const pugi::xml_node group : target.node.children("ItemGroup")) {
      for (const pugi::xml_node item : group.children()) read(target.child(item), "Include", result.files_of_targets);
    }
  }
}

}  // namespace shim::msbuild
