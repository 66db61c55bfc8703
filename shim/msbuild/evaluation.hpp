// One project under one configuration, in MSBuild's three passes. A heavy header: for this folder alone.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "msbuild/document.hpp"
#include "msbuild/expression.hpp"
#include "msbuild/project.hpp"

namespace shim::msbuild {

void check_configuration_count(std::size_t count, const Place& place);

// The names that every project has: ProjectDir, SolutionDir, Configuration, and those of the request.
Values starting_properties(const std::string& project, const Configuration& configuration,
                           const EvaluationRequest& request);

// An element, and whether the conditions around it hold.
struct Element {
  const Document* document = nullptr;
  pugi::xml_node node;
  Truth truth = Truth::yes;

  Place place() const { return document->place_of(node); }
  Element child(pugi::xml_node inner) const { return {document, inner, truth}; }
};

// Reads the properties, then the item definitions, then the items, and leaves them in `result`.
class Evaluation {
 public:
  Evaluation(const Document& project, const EvaluationRequest& request, Disk& disk, Configuration configuration);

  void read_properties();                       // properties.cpp, imports.cpp
  void read_definitions();                      // items.cpp
  void read_items(std::string_view only = {});  // Of all types, or of one.
  void read_tasks();

  Configuration result;
  std::vector<FileError> problems;

 private:
  // What the second pass takes up in order: a group, or an import that stands for a vendor's defaults.
  enum class Defaults { none, microsoft, nvidia };
  struct Definitions {
    Element element;
    Defaults defaults = Defaults::none;
  };

  // These give any Error the element's place.
  Element with_condition(Element element);
  Value expand_without_origin(const Element& element, std::string_view text);
  Words expand_list(const Element& element, std::string_view text);
  Value expand_at(const Element& element, std::string_view text, bool is_default = false);
  static void assign(Values& values, std::string_view name, Value value, Truth truth);

  void read_children(const Element& parent, int depth);
  void read_property_group(const Element& group);
  void read_choice(const Element& choice, int depth);

  void read_import(const Element& import, int depth);
  void record_external(const Element& import, const std::string& path);
  void import_path(const Element& import, const std::string& path, int depth);
  void import_file(const Element& import, const std::string& path, int depth);
  bool import_customization(const Element& import, std::string_view path);

  // defaults.cpp
  bool import_microsofts(const Element& import, std::string_view name, int depth);
  void default_property(const Element& import, std::string_view name, std::string_view text);
  void default_metadata(const Element& import, std::string_view type, std::string_view name, std::string_view text);
  void define_microsofts(const Element& import);
  void define_nvidias(const Element& import);

  void read_metadata(const Element& element, Values& values, const Item* item);
  void add_items(const Element& element, std::string_view include);
  std::vector<std::size_t> items_matching(const Element& element, std::string_view patterns);

  const Document& project_;
  const EvaluationRequest& request_;
  std::string folder_;
  Scope scope_;
  std::set<std::string, IgnoringCase> fixed_;  // Properties that a project cannot change.
  std::set<std::string, IgnoringCase> imported_;
  Words importing_;
  std::vector<Definitions> definitions_;
  std::vector<Element> item_groups_;
  std::vector<Element> targets_;
  std::multimap<std::string, std::size_t> item_index_;  // By type and path, as far as Update or Remove needed it.
};

}  // namespace shim::msbuild
