#include "history/database.hpp"

#include <doctest/doctest.h>

#include <array>
#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>

#include "base/diagnostic.hpp"
#include "history/sql.hpp"
#include "scratch_folder.hpp"

namespace sandlot {
namespace {

using Rows = std::vector<sql::Row>;

constexpr auto history = std::to_array<sql::Migration>({
    {.sqlite = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('first')"},
    {.sqlite = "ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3"},
    {.sqlite = "CREATE TABLE broken ("},
});

struct Notes : ScratchFolder {
  Database at_version(std::size_t version) const {
    return Database(sql::sqlite_engine(folder / "test.db", std::span(history).first(version))).across_projects();
  }
};

TEST_CASE_FIXTURE(Notes, "a migration keeps the rows, and each runs once") {
  at_version(1).change("INSERT INTO notes VALUES (?)", {"it's; --"});
  at_version(2).check();
  CHECK(at_version(2).query("SELECT * FROM notes") == Rows{{"first", "3"}, {"it's; --", "3"}});
  CHECK(at_version(2).query("PRAGMA user_version") == Rows{{"2"}});
  CHECK(at_version(2).query("PRAGMA journal_mode") == Rows{{"wal"}});
}

TEST_CASE_FIXTURE(Notes, "a failed migration undoes those that ran with it") {
  at_version(1).change("SELECT 1");
  CHECK_THROWS_AS(at_version(3).check(), SystemFailure);
  CHECK(at_version(1).query("SELECT * FROM notes") == Rows{{"first"}});
}

TEST_CASE_FIXTURE(Notes, "a newer database is refused") {
  at_version(2).change("SELECT 1");
  CHECK_THROWS_WITH_AS(at_version(1).check(), doctest::Contains("newer Sandlot"), SystemFailure);
  CHECK(at_version(2).query("PRAGMA user_version") == Rows{{"2"}});
}

TEST_CASE_FIXTURE(Notes, "connections that open a new database at once migrate it once") {
  constexpr int count = 8;
  std::latch start(count);
  std::atomic<int> failures = 0;
  const auto open = [&] {
    start.arrive_and_wait();
    try {
      at_version(2).change("SELECT 1");
    } catch (const SystemFailure&) {
      ++failures;
    }
  };
  {
    std::array<std::jthread, count> threads;
    for (auto& thread : threads) thread = std::jthread(open);
  }
  CHECK(failures == 0);
  CHECK(at_version(2).query("SELECT * FROM notes") == Rows{{"first", "3"}});
}

TEST_CASE_FIXTURE(ScratchFolder, "a statement cannot leave out its project") {
  const Database database = Database(folder).in_project("shop");
  CHECK_THROWS_AS(database.change("DELETE FROM runs"), std::logic_error);
  CHECK_THROWS_AS(database.query("SELECT ':project' FROM runs"), std::logic_error);
  CHECK_THROWS_AS(database.across_projects().query("SELECT :project"), std::logic_error);
  CHECK(database.query("SELECT ?, :project, 'why?', ?, ?1", {"a", 2}) == Rows{{"a", "shop", "why?", "2", "a"}});
  CHECK_THROWS_AS(database.query("DELETE FROM runs WHERE project = :project"), SystemFailure);
}

TEST_CASE_FIXTURE(ScratchFolder, "each project has its own counters, which move only when committed") {
  const auto next = [&](std::string_view project, std::int64_t after) {
    Database::Transaction transaction(Database(folder).in_project(project));
    const std::int64_t number = transaction.next("things", after);
    transaction.commit();
    return number;
  };
  CHECK(Database::Transaction(Database(folder).in_project("a")).next("things", 50) == 51);
  CHECK(std::array{next("a", 0), next("a", 0), next("a", 2), next("a", 7), next("a", 1), next("b", 0)} ==
        std::array<std::int64_t, 6>{1, 2, 3, 8, 9, 1});
}

}  // namespace
}  // namespace sandlot
