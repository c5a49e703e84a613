#include <algorithm>
#include <future>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "notes.hpp"
#include "property.hpp"
#include "world/compare.hpp"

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

TEST_CASE("each world keeps its own records and index, whichever others have been read or dropped") {
  check_property([] {
    using Texts = std::map<std::string, std::string>;
    const auto holds = [](const World& world, const Texts& texts) {
      const Records index = world.index(notes::collection(), "by_text");
      return index.size() == texts.size() && world.records(notes::collection()).size() == texts.size() &&
             std::ranges::all_of(texts, [&](const auto& note) {
               const Value* indexed = index.find(Value(note.second + " " + note.first));
               return indexed != nullptr && *indexed == world.find(notes::collection(), note.first);
             });
    };
    World world = notes::world();
    Texts texts;
    std::vector<std::pair<World, Texts>> kept;
    for (const int choice :
         *rc::gen::container<std::vector<int>>(200, rc::gen::resize(100, rc::gen::inRange(0, 1600)))) {
      const std::string key = std::to_string(choice % 40);
      const std::string text = std::to_string(choice / 40 % 4);
      Transaction tx(world);
      if (text == "0") {
        tx.erase(notes::collection(), key);
        texts.erase(key);
      } else {
        tx.put(notes::collection(), key, Value::object({{"key", key}, {"text", text}}));
        texts[key] = text;
      }
      RC_ASSERT(tx.find(notes::collection(), key)["text"] == (text == "0" ? Value() : Value(text)));
      world = std::move(tx).commit({});
      if (choice / 160 == 0) kept.emplace_back(world, texts);
    }
    kept.emplace_back(world, texts);
    // The last write to each is still to be put in place, by whichever thread comes first.
    const auto all_hold = [&] {
      return std::ranges::all_of(kept, [&](const auto& one) { return holds(one.first, one.second); });
    };
    auto other = std::async(std::launch::async, all_hold);
    RC_ASSERT(all_hold());
    RC_ASSERT(other.get());
  });
}

TEST_CASE("a digest's memo changes no digest, where clients mint ids or not") {
  auto minter = std::make_shared<Service>(Service{.name = "minter"});
  minter->find_minted_id = [](std::string_view text) {
    const std::size_t at = text.find("minted-");
    return at == std::string_view::npos ? std::string_view() : text.substr(at, 8);
  };
  const auto with_minter = [&](const World& world) {
    auto blueprint = std::make_shared<Blueprint>(world.blueprint());
    blueprint->services.push_back(minter);
    return world.with_blueprint(blueprint);
  };
  const World noted = perform(notes::world(), notes::write_call("a", "minted-1")).world;
  // The counters come before the notes, whose id then has another number.
  Transaction tx(noted);
  tx.next("minted-2");
  const World counted = std::move(tx).commit({});

  DigestMemo memo;
  for (const World& world : {noted, with_minter(noted), with_minter(counted), with_minter(noted), counted}) {
    CHECK(digest(world, memo) == digest(world));
  }
}
