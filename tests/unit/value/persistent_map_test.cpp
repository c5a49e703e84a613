#include "value/persistent_map.hpp"

#include <map>
#include <set>

#include "property.hpp"

namespace {

using Map = sandlot::PersistentMap<int, int>;
using Entries = std::vector<std::pair<int, int>>;

constexpr int key_count = 60;

struct Version {
  Map map;
  std::map<int, int> model;
};

int any_below(std::size_t limit) { return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(limit))); }

const Version& any_of(const std::vector<Version>& versions) {
  return versions[static_cast<std::size_t>(any_below(versions.size()))];
}

/// Each version is one change away from an earlier one, most often the latest.
std::vector<Version> any_history() {
  std::vector<Version> versions(1);
  for (int step = any_below(150); step > 0; --step) {
    Version next = any_below(30) == 0 ? any_of(versions) : versions.back();
    const int key = any_below(key_count);
    if (any_below(3) == 0) {
      next.map = next.map.erase(key);
      next.model.erase(key);
    } else if (any_below(2) == 0) {
      next.map = next.map.set(key, step);
      next.model[key] = step;
    } else {
      // Only the first of these meets a path that is all shared.
      for (int more = any_below(40); more >= 0; --more) {
        const int other = any_below(2) == 0 ? any_below(key_count) : std::max(0, key - more);
        next.map.assign(other, step);
        next.model[other] = step;
      }
    }
    versions.push_back(std::move(next));
  }
  return versions;
}

int value_in(const std::map<int, int>& model, int key) { return model.contains(key) ? model.at(key) : -1; }
int value_at(const int* found) { return found != nullptr ? *found : -1; }

}  // namespace

TEST_CASE("every version matches std::map, whatever was made from it later") {
  check_property([] {
    for (const auto& [map, model] : any_history()) {
      Entries entries;
      map.for_each([&](int key, int value) { entries.emplace_back(key, value); });
      RC_ASSERT(entries == Entries(model.begin(), model.end()));
      RC_ASSERT(map.size() == model.size());
      const int key = any_below(key_count);
      RC_ASSERT(value_at(map.find(key)) == value_in(model, key));
    }
  });
}

TEST_CASE("ascend and descend start at the bound and stop when asked") {
  check_property([] {
    const auto [map, model] = any_history().back();
    const int from = any_below(key_count + 2) - 1;
    const auto limit = static_cast<std::size_t>(any_below(key_count)) + 1;
    Entries seen;
    const auto visit = [&](int key, int value) {
      seen.emplace_back(key, value);
      return seen.size() < limit;
    };
    const auto first_few = [&](Entries entries) {
      entries.resize(std::min(entries.size(), limit));
      return entries;
    };
    map.ascend(from, visit);
    RC_ASSERT(seen == first_few(Entries(model.lower_bound(from), model.end())));
    seen.clear();
    map.descend(from, visit);
    RC_ASSERT(seen == first_few(Entries(std::reverse_iterator(model.upper_bound(from)), model.rend())));
  });
}

TEST_CASE("count_below and key_at agree with the order of the keys") {
  check_property([] {
    const auto versions = any_history();
    const auto& [map, model] = any_of(versions);
    for (int key = -1; key <= key_count; ++key) {
      const auto above = model.lower_bound(key);
      const auto position = static_cast<std::size_t>(std::distance(model.begin(), above));
      RC_ASSERT(map.count_below(key) == position);
      RC_ASSERT(value_at(map.key_at(position)) == (above == model.end() ? -1 : above->first));
    }
  });
}

TEST_CASE("positions hold in a map with more entries than a node counts") {
  constexpr int count = 300'000;
  Map map;
  for (int key = 0; key < count; ++key) map.assign(key, 0);
  map = map.erase(0);
  for (const int key : {1, 65'535, 65'536, 65'537, 200'000, count - 1}) {
    const auto position = static_cast<std::size_t>(key - 1);
    CHECK(map.count_below(key) == position);
    CHECK(value_at(map.key_at(position)) == key);
  }
  CHECK(map.key_at(map.size()) == nullptr);
}

TEST_CASE("for_each_unshared finds every difference, once and in order") {
  check_property([] {
    const auto versions = any_history();
    const Version& mine = any_of(versions);
    const Version& theirs = any_of(versions);
    std::set<int> visited;
    mine.map.for_each_unshared(theirs.map, [&](int key, const int* my_value, const int* their_value) {
      RC_ASSERT(visited.lower_bound(key) == visited.end());
      RC_ASSERT(value_at(my_value) == value_in(mine.model, key));
      RC_ASSERT(value_at(their_value) == value_in(theirs.model, key));
      visited.insert(key);
    });
    for (int key = 0; key < key_count; ++key) {
      if (!visited.contains(key)) RC_ASSERT(value_in(mine.model, key) == value_in(theirs.model, key));
    }
  });
}

TEST_CASE("for_each_unshared visits few entries after one change") {
  Map large;
  for (int key = 0; key < 20000; key += 2) large = large.set(key, 0);
  check_property([&] {
    const int key = any_below(20010);
    for (const Map& changed : {large.set(key, 1), large.erase(key)}) {
      int visits = 0;
      large.for_each_unshared(changed, [&](int, const int*, const int*) { ++visits; });
      RC_ASSERT(visits <= 45);  // Three times the tree's height
    }
  });
}

TEST_CASE("rising keys, mixed with other changes, keep the map right and shallow") {
  check_property([] {
    Version version;
    for (int step = 0; step < 400; ++step) {
      const int key = any_below(4) == 0 ? any_below(static_cast<std::size_t>(step) + 1) : step;
      const bool erases = any_below(5) == 0;
      version.map = erases ? version.map.erase(key) : version.map.set(key, step);
      if (erases) version.model.erase(key);
      if (!erases) version.model[key] = step;
    }
    Entries entries;
    version.map.for_each([&](int key, int value) { entries.emplace_back(key, value); });
    RC_ASSERT(entries == Entries(version.model.begin(), version.model.end()));
    int visits = 0;
    version.map.for_each_unshared(version.map.set(any_below(400), -1), [&](int, const int*, const int*) { ++visits; });
    RC_ASSERT(visits <= 36);
  });
}
