#include "services/slack/search/query.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/common/search_query.hpp"
#include "services/slack/block_part.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/records.hpp"
#include "services/slack/users.hpp"
#include "world/refusal.hpp"

namespace sandlot::slack {
namespace {

using Endings = TextPattern::Endings;

/// "@omar" and "<@U…|omar>" look for mentions, which are stored by id.
std::string as_stored(const World& world, std::string_view word) {
  if (word.starts_with("<@") || word.starts_with("<#")) return std::string(word.substr(0, word.find('|')));
  const Value user = word.starts_with('@') ? find_user_named(world, to_lower(word.substr(1))) : Value();
  return user.is_null() ? std::string(word) : user["id"].string();
}

TextPattern pattern_of(const World& world, const QueryTerm& term) {
  if (!term.qualifier.empty()) {
    return {term.qualifier + ":" + term.value, term.value.ends_with('*') ? Endings::open : Endings::exact};
  }
  if (term.quoted) return {term.value, Endings::exact};
  return {as_stored(world, term.value), term.value.ends_with('*') ? Endings::open : Endings::inflected};
}

bool is_keyword(const QueryTerm& term, std::string_view keyword) {
  return term.value == keyword && !term.quoted && !term.negated && term.qualifier.empty();
}

/// Reads a query's terms in order.
class Parser {
 public:
  Parser(const World& world, const Value& searcher) : world_(world), searcher_(searcher) {}

  void read(const QueryTerm& term) {
    if (is_keyword(term, "NOT")) throw Refusal(Reason::unsupported, "Sandlot's search has no NOT; it has -word");
    if (is_keyword(term, "AND")) return;
    if (is_keyword(term, "OR")) {
      after_or_ = has_or_ = true;
      return;
    }
    if (term.qualifier.empty() && !term.quoted && term.value.starts_with('(')) has_groups_ = true;
    auto filter = term.qualifier.empty() ? std::nullopt : read_modifier(world_, searcher_, term.qualifier, term.value);
    const std::string kind = kind_of(term, filter.has_value());
    if (after_or_ && (kind.empty() || kind != last_kind_)) {
      throw Refusal(Reason::unsupported, "Sandlot's search takes OR only between words, `in:`s or `from:`s");
    }
    if (filter) {
      add_filter(term, *std::move(filter));
    } else {
      add_pattern(term);
    }
    last_kind_ = kind;
    after_or_ = false;
  }

  Query finish() && {
    if (has_or_ && has_groups_) throw Refusal(Reason::unsupported, "Sandlot's search has no parentheses");
    for (auto& [name, filters] : alternatives_) {
      query_.filters.emplace_back([any = std::move(filters)](const Subject& subject) {
        return std::ranges::any_of(any, [&](const Filter& filter) { return filter(subject); });
      });
    }
    // Nothing but punctuation finds nothing, and not everything.
    if (query_.wanted.empty() && query_.unwanted.empty() && query_.filters.empty() && has_wordless_) {
      query_.wanted.emplace_back();
    }
    return std::move(query_);
  }

 private:
  /// A message is in one place and from one person, so several of these mean any of them.
  static bool is_alternative(const QueryTerm& term) { return !term.negated && is_listed(term.qualifier, "in from"); }

  /// Terms of one kind can have OR between them. Empty for a term that never can.
  static std::string kind_of(const QueryTerm& term, bool is_modifier) {
    if (is_modifier) return is_alternative(term) ? term.qualifier : "";
    return term.negated ? "" : "words";
  }

  void add_filter(const QueryTerm& term, Filter filter) {
    if (is_alternative(term)) {
      alternatives_[term.qualifier].push_back(std::move(filter));
    } else {
      query_.filters.push_back(term.negated ? Filter(std::not_fn(std::move(filter))) : std::move(filter));
    }
  }

  void add_pattern(const QueryTerm& term) {
    TextPattern pattern = pattern_of(world_, term);
    if (pattern.empty()) {
      has_wordless_ = has_wordless_ || term.value != "*";
    } else if (term.negated) {
      query_.unwanted.push_back(std::move(pattern));
    } else {
      if (!after_or_ || query_.wanted.empty()) query_.wanted.emplace_back();
      query_.wanted.back().push_back(std::move(pattern));
    }
  }

  const World& world_;
  const Value& searcher_;
  Query query_;
  std::map<std::string, std::vector<Filter>> alternatives_;
  std::string last_kind_;
  bool after_or_ = false;
  bool has_or_ = false;
  bool has_groups_ = false;
  bool has_wordless_ = false;
};

/// Nothing if the subject does not match.
std::optional<std::size_t> score_of(const Query& query, const Subject& subject) {
  if (!std::ranges::all_of(query.filters, [&](const Filter& filter) { return filter(subject); })) return {};
  const auto words = words_of(subject.text.text());
  const auto occurrences = [&](const std::vector<TextPattern>& patterns) {
    std::size_t count = 0;
    for (const TextPattern& pattern : patterns) count += pattern.find_in(words).size();
    return count;
  };
  if (occurrences(query.unwanted) > 0) return {};
  std::size_t score = 0;
  for (const auto& alternatives : query.wanted) {
    const std::size_t count = occurrences(alternatives);
    if (count == 0) return {};
    score += count;
  }
  return score;
}

/// Whether an argument that has two values has the one that is not its default.
bool is_set_to(const Value& args, const char* name, std::string_view value, std::string_view usual) {
  const std::string_view sent = args[name].text();
  if (!sent.empty() && sent != value && sent != usual) throw Refusal(Reason::invalid_argument, name);
  return sent == value;
}

}  // namespace

Query parse_query(const World& world, const Value& searcher, std::string_view text) {
  require_short_query(text);
  Parser parser(world, searcher);
  const std::vector<QueryTerm> terms = split_query(text);
  for (std::size_t at = 0; at < terms.size(); ++at) {
    QueryTerm term = terms[at];
    // Slack reads "in: #incidents" as it does "in:#incidents".
    const bool lacks_value = term.value.empty() && is_listed(term.qualifier, "in from to with before after on during");
    if (lacks_value && at + 1 < terms.size() && terms[at + 1].qualifier.empty()) term.value = terms[++at].value;
    parser.read(term);
  }
  return std::move(parser).finish();
}

std::vector<Subject> run_query(const Query& query, std::vector<Subject> subjects, const Value& args) {
  const bool by_time = is_set_to(args, "sort", "timestamp", "score");
  const bool ascending = is_set_to(args, "sort_dir", "asc", "desc");
  std::vector<Subject> found;
  for (Subject& subject : subjects) {
    const auto score = score_of(query, subject);
    if (score) found.emplace_back(std::move(subject)).score = *score;
  }
  std::ranges::stable_sort(found, {},
                           [&](const Subject& subject) { return std::pair(by_time ? 0 : subject.score, subject.at); });
  if (!ascending) std::ranges::reverse(found);
  return found;
}

Value highlighted(const Query& query, const Value& text, const Value& args) {
  if (!args["highlight"].is_true()) return text;
  const auto words = words_of(text.text());
  std::vector<std::string_view> stretches;
  for (const auto& alternatives : query.wanted) {
    for (const TextPattern& pattern : alternatives) {
      std::ranges::copy(pattern.find_in(words), std::back_inserter(stretches));
    }
  }
  return highlight(text.text(), std::move(stretches), "\uE000", "\uE001");
}

std::vector<Subject> message_subjects(const World& world, const PlaceFilter& is_searched) {
  std::vector<Subject> subjects;
  std::unordered_map<std::string, Value> places;  // Null for those that are not searched
  for (const Value& message : records_under(world.records(messages()))) {
    const auto [place, is_new] = places.try_emplace(message["channel"].string());
    Value& channel = place->second;
    if (is_new) channel = world.find(channels(), place->first);
    if (is_new && !is_searched(channel)) channel = {};
    const bool is_slacks = is_notice(message) || message["subtype"] == "assistant_app_thread";
    if (channel.is_null() || is_slacks || message["is_ephemeral"].is_true()) continue;
    subjects.push_back({.record = message,
                        .text = message["all_text"],
                        .user_id = message["user"],
                        .places = {channel},
                        .at = *parse_ts(message["ts"].text())});
  }
  return subjects;
}

std::vector<Subject> file_subjects(const World& world, const Value& searcher, const PlaceFilter& is_searched) {
  std::vector<Subject> subjects;
  for (const Collection* collection : {&files(), &canvases(), &lists()}) {
    for (const Value& file : read_page(world.records(*collection), {}).records) {
      std::vector<Value> places;
      for (const Value& id : file["channels"].items()) places.push_back(world.find(channels(), id.text()));
      std::erase_if(places, [&](const Value& channel) { return !can_see(channel, searcher); });
      const bool is_found =
          places.empty() ? can_see_file(world, file, searcher) : std::ranges::any_of(places, is_searched);
      const Time created{std::chrono::seconds{file["created"].integer()}};
      if (is_found) subjects.push_back({Subject::Kind::file, file, file["all_text"], file["user"], places, created});
    }
  }
  return subjects;
}

}  // namespace sandlot::slack
