#include "process/snapshot.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <random>

#include "base/diagnostic.hpp"
#include "process/scratch.hpp"

namespace sandlot::process {
namespace {

constexpr SnapshotTerms whole{.file_bytes = 1U << 20U, .total_bytes = 1U << 24U, .may_unlock = true};

/// With odd names, any modes, dangling links and empty folders.
Snapshot random_tree(unsigned seed) {
  std::mt19937 random(seed);
  Snapshot tree;
  std::vector<std::string> folders{""};
  for (int count = 0; count < 30; ++count) {
    const std::string path = folders[random() % folders.size()] + ".\n\xff "[random() % 4] + std::to_string(count);
    const auto mode = static_cast<unsigned>(random() % 01000);
    if (const auto kind = random() % 3; kind == 0) {
      tree[path] = FileState::folder(mode);
      folders.push_back(path + "/");
    } else {
      tree[path] =
          kind == 1 ? FileState::link("../nowhere") : FileState::file(std::string(random() % 200'000, 'x'), mode);
    }
  }
  return tree;
}

TEST_CASE("a tree that is written reads back the same, twice, and can be removed") {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    const Snapshot tree = random_tree(seed);
    std::filesystem::path place;
    {
      const ScratchFolder folder;
      place = folder.path();
      write_tree(place, tree);
      CHECK(changed_paths(tree, *take_snapshot(place, whole)).empty());
      CHECK(changed_paths(tree, *take_snapshot(place, {.may_unlock = true})).empty());
    }
    CHECK_FALSE(std::filesystem::exists(place));
  }
}

TEST_CASE("content, mode, a link's target and an empty folder each make a difference") {
  const Snapshot before{{"a", FileState::file("1")},
                        {"b", FileState::file("1")},
                        {"c", FileState::link("a")},
                        {"e", FileState::file("a", 0777)}};
  const Snapshot after{{"a", FileState::file("2")},
                       {"b", FileState::file("1", 0600)},
                       {"c", FileState::link("b")},
                       {"d", FileState::folder()},
                       {"e", FileState::link("a")}};
  CHECK(changed_paths(before, after) == std::vector<std::string>{"a", "b", "c", "d", "e"});
}

TEST_CASE("nothing is read, written or removed through a link") {
  const ScratchFolder root;
  const ScratchFolder outside;
  write_entry(outside.path(), "kept", FileState::file("1"));
  write_entry(root.path(), "out", FileState::link(outside.path()));
  CHECK(take_snapshot(root.path())->size() == 1);
  CHECK_THROWS_AS(write_entry(root.path(), "out/new", FileState::file("")), SystemFailure);
  CHECK_THROWS_AS(remove_entry(root.path(), "out/kept"), SystemFailure);
  remove_entry(root.path(), "out");
  CHECK(take_snapshot(outside.path())->size() == 1);
}

}  // namespace
}  // namespace sandlot::process
