#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "server/worlds.hpp"
#include "world/entry_reader.hpp"

namespace sandlot::server::shared {

/// What the worlds of one definition have in common: the services, the people, the script, and the first records of one
/// of them. It is stored once, as data and not as a recipe, so a later release with other starters opens the same
/// world.
struct Start {
  Start(World first, std::string packed_form);

  const World seeded;
  const EntryReader reader;
  const std::string packed;
  const std::string hash;
};

/// A world's own part of its beginning: its seed, the records in which it differs from the start, and the entries that
/// it had when serving began. A fork has all of its parent's there, and so outlives it.
struct Birth {
  NewWorld world;  ///< Its id and project are not stored with it
  Time at;         ///< By Redis's clock
};

std::string write_birth(const Start& start, const Birth& birth);
Birth read_birth(const Start& start, std::string_view birth);

/// The starts that are in use on this replica, and a few that were. Safe to use from several threads.
class Starts {
 public:
  using Handle = std::shared_ptr<const Start>;

  Handle for_world(const NewWorld& world);
  /// `fetch` gives the packed form if it is needed.
  Handle with_hash(std::string_view hash, const std::function<std::string()>& fetch);

 private:
  Handle find_or_make(const std::function<bool(const Start&)>& fits, const std::function<Handle()>& make);

  std::mutex mutex_;
  std::list<Handle> known_;  ///< The last used comes first
};

}  // namespace sandlot::server::shared
