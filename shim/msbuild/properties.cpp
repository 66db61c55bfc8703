// The first pass: properties, in the order of the text.
#include <fmt/format.h>

#include <algorithm>

#include "command/paths.hpp"
#include "msbuild/evaluation.hpp"
#include "msbuild/needs.hpp"

namespace shim::msbuild {

Values starting_properties(const std::string& project, const Configuration& configuration,
                           const EvaluationRequest& request) {
  Values values;
  const auto set = [&](const std::string& name, std::string_view text) { values[name] = {std::string(text)}; };
  const auto describe = [&](const std::string& what, std::string_view path) {
    const std::string_view file = file_name(path, platform::syntax);
    set(what + "Path", path);
    set(what + "Dir", path.substr(0, path.size() - file.size()));
    set(what + "FileName", file);
    set(what + "Name", stem_of(path, platform::syntax));
  };

  if (request.machine) {
    for (const auto& [name, text] : request.machine->variables) set(name, text);
  }
  describe("Project", project);
  if (!request.solution.empty()) describe("Solution", request.solution);
  set("MSBuildProjectFullPath", project);
  set("MSBuildProjectDirectory", folder_of(project));
  set("MSBuildProjectFile", file_name(project, platform::syntax));
  set("MSBuildProjectName", stem_of(project, platform::syntax));
  set("MSBuildProjectExtension", extension_of(project));
  set("OS", "Windows_NT");
  set("NvccShimOff", "true");  // The hook that `setup` leaves beside a solution is no part of the project.
  for (const auto& [name, text] : request.properties) set(name, text);
  if (!configuration.name.empty()) {
    values["Configuration"] = values["ConfigurationName"] = value_at(configuration.name, configuration.place);
    values["Platform"] = values["PlatformName"] = value_at(configuration.platform, configuration.place);
  }
  return values;
}

Evaluation::Evaluation(const Document& project, const EvaluationRequest& request, Disk& disk,
                       Configuration configuration)
    : result(std::move(configuration)),
      project_(project),
      request_(request),
      folder_(folder_of(project.path())),
      scope_{result.properties, disk, folder_} {
  result.properties = starting_properties(project.path(), result, request);
  if (request.machine) scope_.machine = &*request.machine;

  for (const auto& [name, text] : request.properties) fixed_.insert(name);
  if (!request.solution.empty()) fixed_.insert("SolutionDir");
  if (!result.name.empty()) fixed_.insert({"Configuration", "Platform"});
}

Element Evaluation::with_condition(Element element) {
  const std::string_view condition = attribute_of(element.node, "Condition");
  if (element.truth == Truth::no || condition.empty()) return element;
  // MSBuild looks for the files of these three beside the file that holds them, and for all others beside the project.
  const bool is_local = is_among(element.node.name(), {"Import", "ImportGroup", "PropertyGroup"});
  if (is_local) scope_.folder = folder_of(element.document->path());
  scope_.file = element.document->path();
  try {
    element.truth = std::min(element.truth, evaluate_condition(condition, scope_));
  } catch (const Error& error) {
    throw FileError(element.place(), error.what());
  }
  if (is_local) scope_.folder = folder_;
  return element;
}

Value Evaluation::expand_without_origin(const Element& element, std::string_view text) {
  scope_.file = element.document->path();
  try {
    return expand(text, scope_);
  } catch (const Error& error) {
    throw FileError(element.place(), error.what());
  }
}

Value Evaluation::expand_at(const Element& element, std::string_view text, bool is_default) {
  Value value = expand_without_origin(element, text);
  value.origins.push_back(std::make_shared<const Origin>(Origin{element.place(), std::string(text), is_default}));
  return value;
}

Words Evaluation::expand_list(const Element& element, std::string_view text) {
  return expand_without_origin(element, text).items();
}

void Evaluation::assign(Values& values, std::string_view name, Value value, Truth truth) {
  Value& target = values[std::string(name)];
  if (truth == Truth::unknown && target.text != value.text) value.text = fmt::format("$({})", name);
  target = std::move(value);
}

void Evaluation::read_properties() {
  imported_.insert(project_.path());
  importing_ = {project_.path()};
  read_children({&project_, project_.root_named("Project")}, 0);
  result.tested_variables = scope_.tested_variables;

  // Where several may be imported, as by `Exists`, the release is known only if they agree.
  std::set<Version> possible;
  for (const Customization& import : result.customizations) {
    if (import.is_targets || import.state == Customization::State::switched_off) continue;
    if (import.state == Customization::State::imported) {
      result.cuda = import.version;
      return;
    }
    possible.insert(import.version);
  }
  if (possible.size() == 1) result.cuda = *possible.begin();
}

void Evaluation::read_children(const Element& parent, int depth) {
  if (depth > max_nesting) {
    throw FileError(parent.place(), fmt::format("imports and <Choose> nest more than {} deep", max_nesting));
  }
  for (const std::string_view target : split(attribute_of(parent.node, "InitialTargets"), "; \t\r\n")) {
    add_once(result.initial_targets, std::string(target));
  }

  for (const pugi::xml_node node : parent.node.children()) {
    const Element element = parent.child(node);
    if (is_named(node, "PropertyGroup")) {
      read_property_group(element);
    } else if (is_named(node, "Import")) {
      read_import(element, depth);
    } else if (is_named(node, "ImportGroup")) {
      read_children(with_condition(element), depth + 1);
    } else if (is_named(node, "Choose")) {
      read_choice(element, depth);
    } else if (element.truth != Truth::no) {
      if (is_named(node, "ItemDefinitionGroup")) definitions_.push_back({element});
      if (is_named(node, "ItemGroup")) item_groups_.push_back(element);
      if (is_named(node, "Target")) targets_.push_back(element);
    }
  }
}

void Evaluation::read_property_group(const Element& group) {
  if (attribute_named(group.node, "Condition")) {
    for (const pugi::xml_node node : group.node.children()) scope_.assigning.emplace_back(node.name());
  }
  const Element checked = with_condition(group);
  for (const pugi::xml_node node : group.node.children()) {
    const std::string_view name = node.name();
    if (node.type() != pugi::node_element || fixed_.contains(name)) continue;
    if (is_toolkit_variable(name)) add_once(result.assigned_variables, upper(name));

    scope_.assigning.assign(1, std::string(name));
    const Element property = with_condition(checked.child(node));
    if (property.truth != Truth::no) {
      assign(result.properties, name, expand_at(property, text_of(node)), property.truth);
    } else if (!comes_from_outside(name)) {
      result.properties.try_emplace(std::string(name));  // It is the project's own, so it is empty and not unknown.
    }
  }
  scope_.assigning.clear();
}

void Evaluation::read_choice(const Element& choice, int depth) {
  Truth still_open = choice.truth;
  for (const pugi::xml_node node : choice.node.children()) {
    if (node.type() != pugi::node_element) continue;
    const Truth own = still_open == Truth::no ? Truth::no : with_condition({choice.document, node}).truth;
    read_children({choice.document, node, std::min(still_open, own)}, depth + 1);
    if (own != Truth::no) still_open = own == Truth::yes ? Truth::no : Truth::unknown;
  }
}

}  // namespace shim::msbuild
