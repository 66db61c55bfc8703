// Finds the signatures in a text. One pass serves them all: at each place, only the signatures whose first four
// characters hash to the same slot as the text's are tried.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "diagnose/first_error.hpp"
#include "diagnose/proxy_lines.hpp"
#include "diagnose/signature.hpp"

namespace shim::diagnose {
namespace {

constexpr std::size_t hashed_bytes = sizeof(std::uint32_t);
constexpr unsigned slot_bits = 14;
constexpr std::size_t longest_capture = 1000;
constexpr std::size_t context_after_match = 600;
constexpr int most_hits_a_signature = 4;

// Thousands of like errors in one passage would each be judged, and nvcc itself stops after 100. The rows that only
// notice a failure have no such limit.
constexpr int most_tries_a_signature = 100;

std::size_t slot_of(const char* text) {
  std::uint32_t start = 0;
  std::memcpy(&start, text, hashed_bytes);
  return (start * 2654435761U) >> (32 - slot_bits);
}

std::string_view without_anchor(std::string_view pattern) { return pattern.substr(pattern.starts_with('^') ? 1 : 0); }

// A hash table of the signatures, with chains. They are numbered from 1, so that 0 can end a chain.
struct SignatureIndex {
  SignatureIndex() {
    append(signatures, all_signatures());
    next_in_slot.resize(signatures.size());
    openings.resize(signatures.size());

    for (std::size_t number = signatures.size(); number-- > 1;) {
      const std::string_view pattern = without_anchor(signatures[number]->pattern);
      openings[number] = pattern.substr(0, pattern.find('{'));

      std::uint16_t& first = first_in_slot[slot_of(pattern.data())];
      next_in_slot[number] = std::exchange(first, static_cast<std::uint16_t>(number));
    }
  }

  std::vector<const Signature*> signatures{nullptr};
  std::vector<std::string_view> openings;  // Each pattern up to its first `{}`.
  std::vector<std::uint16_t> first_in_slot = std::vector<std::uint16_t>(std::size_t{1} << slot_bits);
  std::vector<std::uint16_t> next_in_slot;
};

// How often one signature has fitted in a text, and how often that gave a diagnosis.
struct SignatureUse {
  std::uint16_t tries = 0;
  std::uint16_t hits = 0;

  bool is_spent(const Signature& signature) const {
    return hits == most_hits_a_signature || (tries >= most_tries_a_signature && signature.kind != Kind::undetermined);
  }
};

// Matches the rest of a pattern whose opening stands at `start`.
std::optional<Match> match_at(std::string_view pattern, const OutputText& text, std::size_t start) {
  const std::string_view folded = text.folded;
  const std::string_view shown = text.shown;
  if (pattern.starts_with('^') && !is_line_label(text.line_before(start))) return std::nullopt;
  pattern = without_anchor(pattern);

  std::string_view literal = pattern.substr(0, pattern.find('{'));

  // Each `{}` takes the text up to the next literal part, or to the end of its line if it ends the pattern.
  std::array<std::string_view, 2> captures;
  std::size_t at = start + literal.size();
  for (std::string_view& capture : captures) {
    pattern.remove_prefix(literal.size());
    if (pattern.empty()) break;
    pattern.remove_prefix(2);
    literal = pattern.substr(0, pattern.find('{'));

    const std::string_view rest = shown.substr(at, longest_capture);
    const std::size_t room = std::min(rest.size(), rest.find('\n'));
    const std::size_t length = literal.empty() ? room : folded.substr(at, room + literal.size()).find(literal);
    if (length == std::string_view::npos) return std::nullopt;

    capture = shown.substr(at, length);
    at += length + literal.size();
  }

  const std::string_view line = text.line_at(start);
  const std::string_view before = line.substr(0, start - text.position_of(line));
  return Match{captures[0], captures[1], line, before, shown.substr(at, context_after_match)};
}

Diagnosis fixed_diagnosis(const Signature& signature, const Match& match, const Evidence& evidence) {
  const auto fill = [&](std::string_view text) {
    const std::string named = replace_all(text, "{cuda}", evidence.toolkit());
    return replace_all(replace_all(named, "{2}", excerpt(match.second)), "{1}", excerpt(match.first));
  };
  return {signature.kind, fill(signature.message), fill(signature.advice), "", signature.rank};
}

// Returns what the signature makes of a place where its pattern fits.
MaybeDiagnosis judge_match(const Signature& signature, const Match& match, const Evidence& evidence) {
  MaybeDiagnosis diagnosis =
      signature.judge != nullptr ? signature.judge(match, evidence) : fixed_diagnosis(signature, match, evidence);
  if (!diagnosis) return std::nullopt;

  // These tests come last, because most matches in a long log have been turned down by now.
  if (signature.in_warnings == InWarnings::ignored && is_warning(match.before)) return std::nullopt;
  const std::string_view line = match.line;
  if (is_proxy_line(line) || is_intellisense_row(line) || evidence.output.quotes_source(line)) return std::nullopt;

  diagnosis->evidence = line;
  diagnosis->pattern = signature.pattern;
  return diagnosis;
}

// Each line keeps its best diagnosis: that of the better rank, then one with a known kind, and then the earlier one.
void add_unless_covered(Diagnoses& diagnoses, Diagnosis&& found) {
  if (std::ranges::find(diagnoses, found.message, &Diagnosis::message) != diagnoses.end()) return;

  const auto quality = [](const Diagnosis& one) { return std::pair(one.rank, one.kind == Kind::undetermined); };
  const auto same_line = std::ranges::find(diagnoses, found.evidence, &Diagnosis::evidence);
  if (same_line == diagnoses.end()) {
    diagnoses.push_back(std::move(found));
  } else if (quality(found) < quality(*same_line)) {
    *same_line = std::move(found);
  }
}

}  // namespace

std::string Match::first_and_after(std::size_t size) const {
  return replace_all(std::string(first).append(after.substr(0, size)), "\n", " ");
}

std::vector<const Signature*> all_signatures() {
  std::vector<const Signature*> rows;
  for (const Signatures table :
       {architecture_signatures(), input_signatures(), option_signatures(), host_compiler_signatures(),
        toolkit_signatures(), stage_signatures(), pytorch_signatures(), python_signatures(), name_signatures(),
        device_code_signatures(), msvc_signatures(), file_signatures(), library_signatures(), run_time_signatures(),
        linking_signatures(), cmake_signatures(), visual_studio_signatures(), failed_tool_signatures()}) {
    for (const Signature& signature : table) rows.push_back(&signature);
  }
  return rows;
}

Diagnoses match_signatures(const Evidence& evidence) {
  Diagnoses diagnoses;
  const std::string& folded = evidence.output.folded;
  if (folded.size() < hashed_bytes) return diagnoses;

  static const SignatureIndex index;
  std::vector<SignatureUse> uses(index.signatures.size());
  const char* const characters = folded.data();
  const std::uint16_t* const first_in_slot = index.first_in_slot.data();

  for (std::size_t at = 0, last = folded.size() - hashed_bytes; at <= last; ++at) {
    for (std::size_t number = first_in_slot[slot_of(characters + at)]; number != 0;
         number = index.next_in_slot[number]) {
      // A dozen patterns start with "erro", so this test is kept as cheap as it can be.
      const std::string_view opening = index.openings[number];
      if (opening.size() > folded.size() - at || characters[at + opening.size() - 1] != opening.back()) continue;
      if (std::memcmp(characters + at, opening.data(), opening.size()) != 0) continue;

      const Signature& signature = *index.signatures[number];
      SignatureUse& use = uses[number];
      if (use.is_spent(signature)) continue;

      const auto match = match_at(signature.pattern, evidence.output, at);
      if (!match) continue;
      ++use.tries;

      MaybeDiagnosis found = judge_match(signature, *match, evidence);
      if (!found) continue;
      ++use.hits;

      add_unless_covered(diagnoses, std::move(*found));
    }
  }
  return diagnoses;
}

}  // namespace shim::diagnose
