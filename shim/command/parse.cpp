// From words to arguments: nvcc's grammar, and the expansion of options files and flags variables.
#include "command/command.hpp"
#include "command/quoting.hpp"
#include "text/encoding.hpp"

namespace shim {
namespace {

// Only the options with these letters may have their value directly after the name, as in -O2.
constexpr std::string_view attaching_letters = "IDULlOt";

void parse_word(const std::string& word, Argument& argument) {
  argument.words.push_back(word);
  argument.kind = Argument::Kind::option;
  argument.option = find_option(word);
  if (argument.option != nullptr) {
    argument.lacks_value = argument.option->takes != Takes::nothing;
    return;
  }
  const std::string_view text = word;
  const auto equals = text.find('=');
  argument.option = equals == std::string_view::npos ? nullptr : find_option(text.substr(0, equals));
  if (argument.option != nullptr && argument.option->takes != Takes::nothing) {
    argument.value = text.substr(equals + 1);
  } else if (text.size() > 2 && text[0] == '-' && is_among(text[1], attaching_letters)) {
    argument.option = find_option(text.substr(0, 2));
    // nvcc reads the single word `-I dir` as it reads -Idir.
    argument.value = text.substr(std::min(text.find_first_not_of(' ', 2), text.size() - 1));
  } else {
    const bool input = text == "-" || (!text.empty() && text[0] != '-');
    argument.kind = input ? Argument::Kind::input : Argument::Kind::unknown;
    argument.option = nullptr;
    argument.value = word;
  }
}

// Appends arguments to a list, with the content of each options file in the place of its --options-file.
class Expansion {
 public:
  Expansion(const Call& call, std::vector<Argument>& result) : call_(call), result_(result) {}

  void add(const Words& words, Argument::Source source) {
    for (Argument& argument : parse_arguments(words)) {
      argument.source = source;
      add(std::move(argument));
    }
  }

 private:
  void add(Argument&& argument) {
    auto files = argument.is("options-file") ? read_files(argument) : Files{};
    if (files.empty()) return result_.push_back(std::move(argument));
    for (auto& [name, arguments] : files) {
      open_files_.push_back(name);
      for (Argument& inner : arguments) {
        inner.source = argument.source;
        inner.first_word = argument.first_word;
        inner.file = name;
        add(std::move(inner));
      }
      open_files_.pop_back();
    }
  }

  using Files = std::vector<std::pair<std::string, std::vector<Argument>>>;

  // One --options-file may name several files. If any cannot be read, none is, and the option stays as it was.
  Files read_files(const Argument& argument) {
    Files files;
    for (const std::string& name : split_list(argument.value)) {
      const auto content = call_.files.find(name);
      if (content == call_.files.end() || is_among(name, open_files_)) return {};
      bytes_ += content->second.size() + 1;
      if (open_files_.size() == max_options_file_depth || bytes_ > max_options_file_bytes) return {};
      const auto words = split_options_file(decode(content->second), call_.syntax);
      if (!words) return {};
      files.emplace_back(name, parse_arguments(*words));
      if (!words->empty() && files.back().second.back().lacks_value) return {};
    }
    return files;
  }

  const Call& call_;
  std::vector<Argument>& result_;
  Words open_files_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<Argument> parse_arguments(const Words& words) {
  std::vector<Argument> arguments;
  arguments.reserve(words.size());
  for (std::size_t at = 0; at < words.size(); ++at) {
    Argument& argument = arguments.emplace_back();
    parse_word(words[at], argument);
    argument.first_word = at;
    const bool last = at + 1 == words.size();
    if (argument.lacks_value && argument.option->takes == Takes::optional_value) {
      argument.lacks_value = !last && !words[at + 1].starts_with('-');
    }
    if (argument.lacks_value && !last) {
      argument.value = words[++at];
      argument.words.push_back(argument.value);
      argument.lacks_value = false;
    }
  }
  return arguments;
}

Words Argument::items(Syntax syntax) const {
  if (is("linker-options")) return split_linker_options(value, syntax);
  if (is("define-macro") || is("undefine-macro")) return split_macros(value, syntax);
  // A word that nvcc does not know goes to the host compiler, if anywhere.
  return option == nullptr || option->names == Names::tool_options ? split_tool_options(value, syntax)
                                                                   : split_list(value);
}

Words Argument::with_value(std::string_view new_value) const {
  if (words.size() == 2 || lacks_value) return {words[0], std::string(new_value)};
  return {words[0].substr(0, words[0].size() - value.size()).append(new_value)};
}

Command::Command(Call call) : call_(std::move(call)) {
  arguments_.reserve(call_.arguments.size());
  Expansion expansion(call_, arguments_);
  expansion.add(split_flags_variable(call_.variable("NVCC_PREPEND_FLAGS")), Argument::Source::prepend_variable);
  expansion.add(call_.arguments, Argument::Source::line);
  expansion.add(split_flags_variable(call_.variable("NVCC_APPEND_FLAGS")), Argument::Source::append_variable);
  summarize();
}

}  // namespace shim
