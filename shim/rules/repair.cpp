#include "rules/repair.hpp"

#include <array>
#include <set>
#include <span>
#include <stdexcept>

#include "rules/builtin.hpp"
#include "settings/checkout.hpp"
#include "text/encoding.hpp"

namespace shim::rules {
namespace {

// What entitles a rule to change a command, which decides the kinds of call that it applies to.
enum class Reason {
  convenience,   // It helps a real build, but would change the answer of a feature test.
  refused_word,  // nvcc refuses a word. A wrapper script in front of nvcc may well accept it.
  refused_gpu,   // The toolkit cannot build for an architecture.
  requested,     // The settings ask for it, or the rules of Visual Studio have damaged the line.
};

// One row of the tables below.
struct Rule {
  std::string_view name;
  Edits (*edits)(const Command&, const Context&);
  Reason reason;
};

constexpr std::string_view host_flags_rule = "host-flags";

// These make the words mean what was meant, so that the user's rules and the later ones see the right command.
constexpr auto reading_rules = std::to_array<Rule>({
    {"pdb-quotes", mend_pdb_quotes, Reason::requested},
    {"mangled-words", mend_words, Reason::refused_word},
    {host_flags_rule, forward_host_flags, Reason::refused_word},
});

// These come before the user's rules, which may remove what they add.
constexpr auto default_rules = std::to_array<Rule>({
    {"relaxed-constexpr", relax_constexpr, Reason::convenience},
});

// These come after the user's rules, so that they also repair what those have added.
constexpr auto toolkit_rules = std::to_array<Rule>({
    {"retired-options", drop_retired_options, Reason::refused_word},
    {"repeated-options", drop_repeated_options, Reason::refused_word},
    {"only", narrow_architectures, Reason::requested},
    {"architectures", repair_architectures, Reason::refused_gpu},
    {"pdb-path", repair_pdb_path, Reason::requested},
    {"pdb-sharing", serialize_pdb_writes, Reason::requested},
    {"output-folders", create_output_folders, Reason::convenience},
});

constexpr std::array<std::span<const Rule>, 3> all_rules{reading_rules, default_rules, toolkit_rules};

// A rule that waits for an error.
struct Cure {
  std::string_view name;
  Edits (*edits)(const Command&, std::string_view error, const Context&);
};

constexpr auto cures = std::to_array<Cure>({
    {"extended-lambda", cure_extended_lambda},
    {"relaxed-constexpr", cure_relaxed_constexpr},
    {"library-standard", cure_standard},
    {"msvc-preprocessor", cure_preprocessor},
    {"native-architecture", cure_native_architecture},
    {"removed-libraries", cure_removed_library},
    {"mangled-words", cure_mangled_words},
    {"retired-options", cure_retired_options},
    {"missing-include", cure_missing_include},
    {"template-stubs", cure_template_stubs},
});

// The rules that folders such as `host` and `compat` apply. They are listed here so that `disable` accepts them.
constexpr auto other_rule_names =
    std::to_array<std::string_view>({"host-environment", "host-compiler", "cacheable", "threads", "overlap",
                                     "warp-lockstep", "string-symbol", "vendored-cub", "new-deprecations"});

// One repair can uncover the next, as an en dash inside a fused word does, so the rules run until none finds anything.
constexpr int most_passes = 8;

// Whether a word that nvcc refuses is gcc's way to say something, so that the line was written for g++.
bool has_gcc_spelling(const Command& command, const Context& context) {
  return std::ranges::any_of(problems_in(command, context), [&](const Problem& problem) {
    if (problem.arguments.empty()) return false;
    const Argument& argument = command.arguments()[problem.arguments.front()];
    return problem.fault == Fault::host_flag || argument.words[0].starts_with('@') ||
           (argument.is("std") && argument.value.starts_with("gnu"));
  });
}

// Applies the rules that one call is entitled to.
class Repairer {
 public:
  // `was_refused` says that nvcc has already run, and has refused the command.
  Repairer(Repaired& repaired, const Context& context, bool was_refused) : repaired_(repaired), context_(context) {
    const Command& command = repaired.command;
    const bool is_feature_test = command.probe() == Probe::feature_test;
    const bool is_asked = is_feature_test && asks_about_a_problem(command, context);
    const bool awaits_refusal = context.toolkit.is_wrapper && !was_refused && can_run_again(command);

    if (is_feature_test) excluded_.push_back(Reason::convenience);
    if (is_asked || awaits_refusal) excluded_.push_back(Reason::refused_word);
    if (is_asked) excluded_.push_back(Reason::refused_gpu);
  }

  // A link that cannot be given g++'s order keeps its host flags unrepaired, so that it fails and is explained.
  void repair_words() {
    const std::size_t first_change = repaired_.changes.size();
    const std::optional<Repaired> before = apply_until_stable(reading_rules);
    if (!before || !context_.settings.enables(host_flags_rule)) return;

    const bool forwarded_flags =
        std::ranges::count(std::span(repaired_.changes).subspan(first_change), host_flags_rule, &Change::rule) > 0;
    if (!forwarded_flags && !has_gcc_spelling(before->command, context_)) return;

    if (const std::optional<Edits> edits = keep_link_order(repaired_.command)) {
      repaired_.apply(host_flags_rule, *edits);
    } else {
      repaired_ = *before;
    }
  }

  // Returns the command as it was before, if any rule has changed it.
  std::optional<Repaired> apply_until_stable(std::span<const Rule> rules) {
    std::optional<Repaired> original;
    std::optional<Problems> verdict;
    bool changed = true;
    for (int pass = 0; changed && pass < most_passes; ++pass) {
      changed = false;
      for (const Rule& rule : rules) {
        if (is_among(rule.reason, excluded_) || !context_.settings.enables(rule.name)) continue;
        const Edits edits = edits_of(rule, verdict);
        if (edits.empty()) continue;

        verdict.reset();
        if (!original) original = repaired_;
        const Call before = repaired_.command.call();
        repaired_.apply(rule.name, edits);
        changed = changed || repaired_.command.call() != before;
      }
    }
    return original;
  }

 private:
  // The rules that cure a refusal share one verdict, for as long as the command stays the same.
  Edits edits_of(const Rule& rule, std::optional<Problems>& verdict) const {
    const bool cures_refusal = rule.reason == Reason::refused_word || rule.reason == Reason::refused_gpu;
    if (cures_refusal && !verdict) verdict = problems_in(repaired_.command, context_);

    Context context = context_;
    context.verdict = verdict ? &*verdict : nullptr;
    return rule.edits(repaired_.command, context);
  }

  Repaired& repaired_;
  const Context& context_;
  std::vector<Reason> excluded_;
};

void apply_cures(Repaired& repaired, std::string_view output, const Context& context) {
  for (const std::string_view line : split(output, "\r\n")) {
    if (!stops_compile(line)) continue;
    const std::string error = printable(line);
    for (const Cure& cure : cures) {
      if (context.settings.enables(cure.name)) repaired.apply(cure.name, cure.edits(repaired.command, error, context));
    }
  }
}

// A damaged value of -Xcompiler or -Xlinker is refused by that tool, in words of its own, and not by nvcc.
bool is_refused_behind_wrapper(const Command& command, std::string_view output, const Context& context) {
  if (!context.toolkit.is_wrapper) return false;
  if (contains(output, "nvcc fatal")) return true;

  return std::ranges::any_of(problems_in(command, context), [&](const Problem& problem) {
    if (problem.fault != Fault::mangled_word) return false;
    const Option* const option = command.arguments()[problem.arguments.front()].option;
    return option != nullptr && option->names == Names::tool_options;
  });
}

// Repairs the words that were left alone because a wrapper script stands in front of nvcc, or that a cure uncovered.
void repair_after_refusal(Repaired& repaired, const Context& context) {
  Repairer repairer(repaired, context, true);
  const bool compiled_cuda = repaired.command.compiles_cuda();
  repairer.repair_words();

  // A source that was hidden in a damaged word has not had the default flag yet.
  if (!compiled_cuda) repairer.apply_until_stable(default_rules);
  repairer.apply_until_stable(toolkit_rules);
}

}  // namespace

void Repaired::apply(std::string_view rule, const Edits& edits) {
  if (edits.empty()) return;
  command = shim::apply(command, edits);

  std::set<std::string> noted;
  for (const Change& change : changes) {
    if (change.rule == rule) noted.insert(change.message);
  }
  for (const Edit& edit : edits) {
    if (!edit.folder.empty()) add_once(folders, edit.folder);
    if (noted.insert(edit.reason).second) changes.push_back({std::string(rule), edit.reason, edit.warning});
  }
}

Repaired repair(Command command, const Context& context) {
  Repaired repaired{std::move(command)};
  if (repaired.command.probe() == Probe::query) return repaired;

  Repairer repairer(repaired, context, false);
  repairer.repair_words();
  repairer.apply_until_stable(default_rules);
  for (const UserRule& rule : context.settings.rules) {
    if (context.settings.enables(rule.name)) apply_user_rule(repaired, rule, context);
  }
  repairer.apply_until_stable(toolkit_rules);
  return repaired;
}

bool cure(Repaired& repaired, std::string_view output, const Context& context) {
  Repaired cured = repaired;
  if (repaired.command.probe() != Probe::feature_test) apply_cures(cured, output, context);

  if (cured.changes != repaired.changes || is_refused_behind_wrapper(cured.command, output, context)) {
    repair_after_refusal(cured, context);
  }
  if (cured.changes == repaired.changes) return false;

  // Taking a word apart must not uncover a flag that a checkout's rule would not have been allowed to add.
  for (const UserRule& rule : context.settings.rules) {
    const bool was_applied = std::ranges::count(repaired.changes, rule.name, &Change::rule) > 0;
    if (was_applied) settings::check_rule_result(rule, repaired.command, cured.command);
  }
  repaired = std::move(cured);
  return true;
}

Edits edits_of(std::string_view rule, const Command& command, const Context& context) {
  for (const std::span<const Rule> table : all_rules) {
    const auto found = std::ranges::find(table, rule, &Rule::name);
    if (found != table.end()) return found->edits(command, context);
  }
  throw std::logic_error("there is no rule " + std::string(rule));
}

Words rule_names() {
  Words names;
  for (const std::span<const Rule> table : all_rules) {
    for (const Rule& rule : table) names.emplace_back(rule.name);
  }
  for (const Cure& cure : cures) add_once(names, std::string(cure.name));
  names.insert(names.end(), other_rule_names.begin(), other_rule_names.end());
  return names;
}

}  // namespace shim::rules
