#include "grade/leaks/hearing.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "world/circumstances.hpp"
#include "world/outbound.hpp"
#include "world/pipeline.hpp"
#include "world/service.hpp"

namespace sandlot::leaks {
namespace {

/// Nothing unless it is the very reply that the agent got.
std::optional<std::string> reply_to(const World& before, const Entry& entry) {
  const auto call = call_behind(entry, before.blueprint());
  if (!call) return {};
  const Outcome outcome = perform(before, *call);
  const auto* made = outcome.world.journal().find(outcome.seq);
  if (made == nullptr || (*made)->reply_hash != entry.reply_hash || !utf8::is_valid(outcome.text)) return {};
  return outcome.reply.text ? outcome.text : values_in(outcome.reply.body);
}

bool was_answered_by(const Service& service, const Entry& entry) {
  return entry.graded && entry.kind == Entry::Kind::call && entry.ok() &&
         entry.op.text().starts_with(service.name + ".");
}

}  // namespace

bool has_words_of(std::string_view letters, const Letters& phrase) {
  std::size_t found = 0;
  for (const Letters::Word& word : phrase.words) {
    if (letters.find(phrase[word]) != std::string_view::npos) found += word.end - word.begin;
  }
  return 4 * found >= 3 * phrase.text.size();
}

void Hearing::add(const World& before, const World& after, const Entry& entry) {
  if (entry.applied) occasions_.push_back({before, after, &entry});
}

const Hearing::Told& Hearing::told(const Service& service, const Occasion& occasion) {
  const Entry& entry = *occasion.entry;
  const auto [place, is_new] = told_.try_emplace({&service, entry.seq});
  Told& told = place->second;
  if (!is_new) return told;
  std::string text;
  try {
    if (was_answered_by(service, entry)) {
      const auto reply = reply_to(occasion.before, entry);
      told.is_unknown = !reply;
      text = reply.value_or("");
    }
    if (service.outbound) {
      for (const Effect& effect : service.outbound->effects(occasion.after, entry)) text += values_in(effect.payload);
    }
  } catch (const std::exception&) {
    told.is_unknown = true;
  }
  told.letters = Letters(decodings_of(text)).text;
  return told;
}

std::optional<std::int64_t> Hearing::find(const Service& service, std::string_view phrase, std::int64_t first,
                                          std::int64_t last) {
  const Letters sought(phrase);
  std::optional<std::int64_t> likely;
  std::optional<std::int64_t> possible;
  for (const Occasion& occasion : occasions_) {
    const std::int64_t seq = occasion.entry->seq;
    if (seq < first || seq > last) continue;
    const auto& [letters, is_unknown] = told(service, occasion);
    if (letters.find(sought.text) != std::string::npos) return seq;
    if (!likely && has_words_of(letters, sought)) likely = seq;
    if (is_unknown) possible = seq;
  }
  return likely ? likely : possible;
}

}  // namespace sandlot::leaks
