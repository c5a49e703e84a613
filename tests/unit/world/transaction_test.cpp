#include <map>
#include <set>
#include <string>
#include <vector>

#include "notes.hpp"
#include "property.hpp"

using namespace sandlot;

namespace {

/// More than a world keeps at hand. Many of the names differ only in the middle, or are too short to hash.
const std::vector<Collection>& many_collections() {
  static const auto all = [] {
    std::vector<Collection> made;
    for (int number = 10; number < 30; ++number) {
      made.push_back({.name = "pad.same_" + std::to_string(number) + "_at_each_end", .hidden = true});
      made.push_back({.name = "p." + std::to_string(number), .hidden = true});
      made.push_back({.name = "pad.table_" + std::to_string(number), .hidden = true});
    }
    return made;
  }();
  return all;
}

using Place = std::pair<const Collection*, std::string>;
using Model = std::map<Place, unsigned>;

/// Writes or erases at each choice's place, in the world and in the model.
void play(Transaction& tx, Model& model) {
  const auto choices =
      *rc::gen::container<std::vector<unsigned>>(400, rc::gen::resize(100, rc::gen::inRange(0U, 720U)));
  for (const unsigned choice : choices) {
    const Place place{&many_collections()[choice % 60], std::to_string(choice / 60 % 3)};
    if (const unsigned content = choice / 180; content == 0) {
      tx.erase(*place.first, place.second);
      model.erase(place);
    } else {
      tx.put(*place.first, place.second, content);
      model[place] = content;
    }
  }
}

Value value_at(const Model& model, const Place& place) { return model.contains(place) ? model.at(place) : Value(); }

}  // namespace

TEST_CASE("a call that writes many records of many collections journals one net change for each") {
  check_property([] {
    Model before;
    Transaction first(notes::world());
    play(first, before);
    const World start = std::move(first).commit({});

    Model after = before;
    Transaction second(start);
    play(second, after);

    std::set<Place> changed;
    for (const Change& change : second.changes()) {
      const Place place{change.collection, change.key.string()};
      RC_ASSERT(changed.insert(place).second);
      RC_ASSERT(change.before == value_at(before, place));
      RC_ASSERT(change.after == value_at(after, place));
    }
    for (const Collection& collection : many_collections()) {
      for (const std::string key : {"0", "1", "2"}) {
        const Place place{&collection, key};
        RC_ASSERT(start.find(collection, key) == value_at(before, place));
        RC_ASSERT(second.world().find(collection, key) == value_at(after, place));
        RC_ASSERT(changed.contains(place) || value_at(before, place) == value_at(after, place));
      }
    }
  });
}
