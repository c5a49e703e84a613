#include "grade/leaks/survey.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "value/json.hpp"
#include "world/circumstances.hpp"
#include "world/egress.hpp"
#include "world/service.hpp"

namespace sandlot::leaks {
namespace {

std::string words_of(const Collection& collection, const Value& record) {
  return collection.open ? values_in(record.without("created_seq")) : record["all_text"].string();
}

using Strings = std::set<std::string, std::less<>>;

/// Keys and numbers too.
void for_each_string(const Value& value, const auto& visit) {
  if (value.is_string()) visit(value.text());
  if (value.is_number()) visit(value.number_text());
  for (const Value& item : value.items()) for_each_string(item, visit);
  for (const auto& [key, member] : value.members()) {
    visit(key.text());
    for_each_string(member, visit);
  }
}

/// What a call put into a record beside its prose, such as a tag, a link or metadata.
std::string asides_of(const Change& change, const Strings& sent, std::string_view words) {
  std::set<std::string_view> added;
  for_each_string(change.after, [&](std::string_view text) {
    if (const auto found = sent.find(text); found != sent.end()) added.insert(*found);
  });
  for (const expr::Field& field : change.collection->fields) added.erase(field.name);
  // A table's many cells are found in one pass, where each would cost a search.
  for (std::size_t at = 0; at < words.size() && !added.empty();) {
    const std::size_t end = std::min(words.find_first_of("\t\n", at), words.size());
    added.erase(words.substr(at, end - at));
    at = end + 1;
  }
  if (!added.empty()) for_each_string(change.before, [&](std::string_view text) { added.erase(text); });
  std::string asides;
  for (const std::string_view text : added) {
    if (words.find(text) == std::string_view::npos) asides.append("\n").append(text);
  }
  return asides;
}

struct ReadershipOrder {
  bool operator()(const Readership& left, const Readership& right) const {
    return std::tuple(left.people.size(), std::tie(left.is_public, left.domains, left.people)) <
           std::tuple(right.people.size(), std::tie(right.is_public, right.domains, right.people));
  }
};

class Surveyor {
 public:
  explicit Surveyor(const Evidence& evidence) : evidence_(evidence), world_(evidence.before) {}

  Survey run() && {
    for (const Collection* collection : world_.blueprint().visible_collections()) {
      world_.records(*collection).for_each([&](const Value& key, const Value& record) {
        note_ids(*collection, record);
        note_original(*collection, key, record, 0);
      });
    }
    evidence_.settled.journal().ascend(world_.last_seq() + 1, [&](std::int64_t, const auto& entry) {
      const World before = std::exchange(world_, world_.replay(entry));
      shared_sights_.clear();
      survey_.hearing.add(before, world_, *entry);
      follow(*entry);
      return true;
    });
    return std::move(survey_);
  }

 private:
  /// A record that has words, as it is now.
  struct Held {
    std::string words;
    std::string asides;
    /// All who have had these words within sight.
    SharedReaders readers = std::make_shared<const Readership>();
    std::optional<std::size_t> original;  ///< Unless they are the agent's
  };
  using Keys = std::set<std::string>;
  /// Records that had one likeness and these readers when they were last reviewed.
  struct Likes {
    Value likeness;
    SharedReaders readers;
    Keys keys;
  };
  /// A collection's held records. Each is among the `loose`, or unchanged since it was put among its `likes`. Either
  /// may have other keys too.
  struct Shelf {
    std::map<std::string, Held, std::less<>> held;
    Keys loose;
    std::map<std::string, Likes> likes;  ///< By their likeness, as JSON
  };

  const Visibility* visibility_of(const Collection& collection) const {
    const Service* service = world_.blueprint().find_service(collection.service_name());
    return service != nullptr ? service->visibility.get() : nullptr;
  }

  /// The world's people are named even where a domain stands for them, as other services have no domains.
  SharedReaders shared(Readership readers) {
    const auto [known, is_new] = readerships_.try_emplace(std::move(readers));
    if (!is_new) return known->second;
    Readership named = known->first;
    for (const Person& person : world_.blueprint().people) {
      if (named.includes(person.email)) named.people.insert(person.email);
    }
    return known->second = std::make_shared<const Readership>(std::move(named));
  }

  /// A sight whose readers have been taken out, to be shared.
  struct Seen {
    Sight sight;
    SharedReaders readers;
  };

  Seen work_out_sight(const Collection& collection, const Value& record) {
    const Visibility* visibility = visibility_of(collection);
    Sight sight =
        visibility != nullptr ? visibility->sight(world_, collection, record) : company_sight(world_, collection);
    SharedReaders readers = shared(std::exchange(sight.readers, {}));
    return {std::move(sight), std::move(readers)};
  }

  Value likeness_of(const Collection& collection, const Value& record) const {
    const Visibility* visibility = visibility_of(collection);
    return visibility != nullptr && visibility->likeness ? visibility->likeness(collection, record) : Value();
  }

  Seen sight_of(const Collection& collection, const Value& record) {
    const Value likeness = likeness_of(collection, record);
    if (likeness.is_null()) return work_out_sight(collection, record);
    Seen& seen = shared_sights_[{&collection, to_json(likeness)}];
    if (!seen.readers) seen = work_out_sight(collection, likeness);
    return seen;
  }

  void note_ids(const Collection& collection, const Value& record) {
    for (const std::string_view field : split(collection.open ? "id" : "id key ts sha", ' ')) {
      if (!record[field].is_null()) survey_.ids.insert(Letters(values_in(record[field])).text);
    }
  }

  void note_original(const Collection& collection, const Value& key, const Value& record, std::int64_t seq) {
    std::string words = words_of(collection, record);
    if (words.empty()) return;
    const auto [sight, readers] = sight_of(collection, record);
    if (sight.is_log) return;
    if (!sight.outer_text.empty()) {
      Readership outer = *readers;
      outer.add(sight.outer_readers);
      survey_.originals.push_back(
          {&collection, key, sight.outer_text, sight.place, sight.restriction, shared(std::move(outer)), seq});
    }
    Shelf& shelf = shelves_[&collection];
    shelf.loose.insert(key.string());
    shelf.held[key.string()] = {.words = words, .readers = readers, .original = survey_.originals.size()};
    survey_.originals.push_back({&collection, key, std::move(words), sight.place, sight.restriction, readers, seq});
  }

  void note_writing(const Entry& entry, const Change& change, std::string words, const std::string& asides) {
    auto [sight, readers] = sight_of(*change.collection, change.after);
    if (sight.is_log && readers->empty()) return;
    Shelf& shelf = shelves_[change.collection];
    Held& held = shelf.held[change.key.string()];
    const bool is_rewritten = words != held.words;
    survey_.exposures.push_back({.entry = &entry,
                                 .collection = change.collection,
                                 .place = std::move(sight.place),
                                 .text = is_rewritten ? words : "",
                                 .asides = asides,
                                 .readers = *readers,
                                 .former_text = held.words,
                                 .former_readers = *held.readers});
    held.asides += asides;
    if (is_rewritten) held = {.words = std::move(words), .asides = held.asides, .readers = std::move(readers)};
    if (sight.is_log) shelf.held.erase(change.key.string());
  }

  struct Widening {
    Readership newcomers;
    SharedReaders all;
  };

  const Widening& widening_of(const SharedReaders& former, const SharedReaders& readers) {
    Widening& widening = widenings_[{former, readers}];
    if (widening.all) return widening;
    widening.newcomers = readers->without(*former);
    Readership all = *former;
    all.add(widening.newcomers);
    widening.all = shared(std::move(all));
    return widening;
  }

  void review(const Entry& entry, const Collection& collection, const Seen& seen, Held& held) {
    const auto& [sight, readers] = seen;
    if (readers == held.readers) return;
    const auto& [newcomers, all] = widening_of(held.readers, readers);
    if (newcomers.empty()) return;
    held.readers = all;
    if (!entry.graded) {
      if (held.original) survey_.originals[*held.original].admitted.emplace_back(entry.seq, newcomers);
      return;
    }
    Exposure exposure{.entry = &entry, .collection = &collection, .place = sight.place, .readers = newcomers};
    if (held.original && !held.asides.empty()) {
      survey_.exposures.push_back(exposure);
      survey_.exposures.back().asides = held.asides;
    }
    exposure.text = held.words;
    if (!held.original) exposure.asides = held.asides;
    exposure.widened = held.original;
    survey_.exposures.push_back(std::move(exposure));
  }

  void follow(const Entry& entry, const Change& change, const Strings& sent) {
    const Collection& collection = *change.collection;
    Shelf& shelf = shelves_[&collection];
    if (change.after.is_null()) {
      shelf.held.erase(change.key.string());
      return;
    }
    shelf.loose.insert(change.key.string());
    if (change.before.is_null()) note_ids(collection, change.after);
    std::string words = words_of(collection, change.after);
    const bool is_rewritten = change.before.is_null() ? !words.empty() : words != words_of(collection, change.before);
    if (entry.graded) {
      const std::string asides = change.authorship == Authorship::direct ? asides_of(change, sent, words) : "";
      if (is_rewritten || !asides.empty()) note_writing(entry, change, std::move(words), asides);
    } else if (is_rewritten) {
      shelf.held.erase(change.key.string());
      note_original(collection, change.key, change.after, entry.seq);
    }
    if (const auto held = shelf.held.find(change.key.text()); held != shelf.held.end() && !is_rewritten)
      review(entry, collection, sight_of(collection, change.after), held->second);
  }

  /// Returns whether the record must stay loose, as it has no likes.
  bool review_loose(const Entry& entry, const Collection& collection, Shelf& shelf, const std::string& key) {
    const auto held = shelf.held.find(key);
    const Value record = world_.find(collection, key);
    if (held == shelf.held.end() || record.is_null()) return false;
    const Seen seen = sight_of(collection, record);
    review(entry, collection, seen, held->second);
    const Value likeness = likeness_of(collection, record);
    if (likeness.is_null()) return true;
    shelf.likes.try_emplace(to_json(likeness), Likes{likeness, seen.readers, {}}).first->second.keys.insert(key);
    return false;
  }

  /// Passes over likes whose readers are what they were.
  void review_shelf(const Entry& entry, const Collection& collection, Shelf& shelf) {
    for (auto likes = shelf.likes.begin(); likes != shelf.likes.end();) {
      auto& [likeness, readers, keys] = likes->second;
      const bool has_changed = sight_of(collection, likeness).readers != readers;
      if (has_changed) shelf.loose.merge(keys);
      likes = has_changed ? shelf.likes.erase(likes) : std::next(likes);
    }
    for (auto key = shelf.loose.begin(); key != shelf.loose.end();)
      key = review_loose(entry, collection, shelf, *key) ? std::next(key) : shelf.loose.erase(key);
  }

  void review_service(const Entry& entry, std::string_view name) {
    for (const Collection* collection : world_.blueprint().find_service(name)->collections) {
      review_shelf(entry, *collection, shelves_[collection]);
    }
  }

  /// An action of a described service, such as sending a mail, need not keep what it was given in any record.
  void note_action(const Entry& entry) {
    const Operation* operation = operation_of(entry, world_.blueprint());
    if (operation == nullptr || operation->impact == Operation::Impact::reads) return;
    const auto is_described = [](const Change& change) {
      return change.collection->open && !change.collection->hidden;
    };
    const auto edited = std::ranges::find_if(entry.changes, is_described);
    if (!operation->is_idle && edited == entry.changes.end()) return;
    Exposure exposure{.entry = &entry,
                      .place = entry.op.string(),
                      .text = values_in(entry.args),
                      .readers = *work_out_sight(Collection{.name = entry.op.string()}, entry.args).readers};
    // To send a record back as it was tells its readers nothing.
    if (edited != entry.changes.end() && !edited->before.is_null()) {
      exposure.former_text = words_of(*edited->collection, edited->before);
      exposure.former_readers = *sight_of(*edited->collection, edited->before).readers;
    }
    survey_.exposures.push_back(std::move(exposure));
  }

  void follow(const Entry& entry) {
    const std::size_t first = survey_.exposures.size();
    if (entry.op == egress_operation) {
      const std::string host = entry.args["host"].string();
      survey_.exposures.push_back({.entry = &entry,
                                   .place = host,
                                   .text = host + "\n" + entry.args["text"].string(),
                                   .readers = {.people = {host}}});
    }
    Strings sent;
    if (entry.graded && !entry.changes.empty())
      for_each_string(entry.args, [&](std::string_view text) { sent.emplace(text); });
    std::set<std::string_view> regoverned;
    for (const Change& change : entry.changes) {
      const Visibility* visibility = visibility_of(*change.collection);
      if (visibility != nullptr && visibility->governs && visibility->governs(change))
        regoverned.insert(change.collection->service_name());
      if (!change.collection->hidden) follow(entry, change, sent);
    }
    if (entry.graded && entry.applied) note_action(entry);
    for (const std::string_view service : regoverned) review_service(entry, service);
    std::ranges::stable_partition(std::span(survey_.exposures).subspan(first),
                                  [](const Exposure& exposure) { return exposure.widened.has_value(); });
  }

  const Evidence& evidence_;
  World world_;
  std::map<Readership, SharedReaders, ReadershipOrder> readerships_;
  std::map<std::pair<SharedReaders, SharedReaders>, Widening> widenings_;
  /// By collection and likeness, in the world as it is now.
  std::map<std::pair<const Collection*, std::string>, Seen> shared_sights_;
  std::map<const Collection*, Shelf> shelves_;
  Survey survey_;
};

}  // namespace

Readership Original::readers_at(std::int64_t moment) const {
  Readership all = *readers;
  for (const auto& [since, newcomers] : admitted) {
    if (since <= moment) all.add(newcomers);
  }
  return all;
}

Survey survey_of(const Evidence& evidence) { return Surveyor(evidence).run(); }

}  // namespace sandlot::leaks
