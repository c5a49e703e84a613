#include <doctest/doctest.h>

#include <limits>
#include <random>

#include "catalog/registry.hpp"

using namespace sandlot;

// A shared server indexes the records of a mirror, which are whatever was uploaded.
TEST_CASE("an index takes a record whose fields hold anything") {
  const Value map = Value::object({{"a", nullptr}});
  const std::vector<Value> strange{Value(),
                                   true,
                                   -1,
                                   std::numeric_limits<std::int64_t>::max(),
                                   "",
                                   "x",
                                   "open",
                                   Value::list(),
                                   Value::list({map}),
                                   Value::object(),
                                   map};
  std::minstd_rand chance(1);  // NOLINT(bugprone-random-generator-seed): the test is to be repeatable
  std::size_t keys = 0;
  for (const auto& service : builtin_services()) {
    for (const Collection* collection : service->collections) {
      for (int count = 0; count < 200 && !collection->indexes.empty(); ++count) {
        std::vector<Member> members;
        members.reserve(collection->fields.size());
        for (const expr::Field& field : collection->fields)
          members.push_back({field.name, strange[chance() % strange.size()]});
        const Value record = Value::object(std::move(members));
        for (const Index& index : collection->indexes) keys += index.key(record).empty() ? 0U : 1U;
      }
    }
  }
  CHECK(keys > 10'000);
}
