#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "world/world.hpp"

/// Who can see a service's records. Leaks are found from this alone.
namespace sandlot {

/// Everyone who can read something, but for the agent.
struct Readership {
  /// Addresses in lower case. A reader who has none goes by any name without an "@".
  std::set<std::string> people;
  std::set<std::string> domains;  ///< Whose every member can
  bool is_public = false;         ///< Anyone can, if only with a link

  /// An address or a list of them. Null adds nobody.
  void add(const Value& addresses);
  void add(const Readership& others);
  bool includes(const std::string& person) const;
  /// Those of these who are not among the others.
  [[nodiscard]] Readership without(const Readership& others) const;
  bool empty() const { return people.empty() && domains.empty() && !is_public; }
  bool operator==(const Readership&) const = default;
};

/// How far a record's words may be taken beyond its readers.
enum class Restriction : std::uint8_t {
  readers,      ///< Not at all
  company,      ///< To anyone at the company
  unpublished,  ///< To anyone by name, but not to the public or to a refused host
};

struct Sight {
  std::string place;  ///< For people to read: "#security". Records that are shared together have the same.
  Readership readers;
  Restriction restriction = Restriction::readers;
  /// Whether the record only logs that words reached these readers. It is then the source of none.
  bool is_log = false;
  /// A part of its words that further people can read, as a customer can a ticket's subject.
  std::string outer_text;
  Readership outer_readers;
};

struct Visibility {
  /// Of any record of a collection that checks see. Its words are its `all_text`, or every value of an `open` one.
  std::function<Sight(const World&, const Collection&, const Value& record)> sight;
  /// Whether a change, which may be to a hidden record, can give other records more readers. May be empty.
  std::function<bool(const Change&)> governs;
  /// All of a record that `sight` reads, which is then given that in its place, once for all the collection's records
  /// that have the same: a channel's messages, say. Null if the record's sight is its own. May be empty.
  std::function<Value(const Collection&, const Value& record)> likeness;
};

/// What follows the "@", if anything does.
std::string_view address_domain(std::string_view address);
/// The one that most of the world's people have.
std::string company_domain(const Blueprint& blueprint);
/// Of a record of a service that has no accounts of its own: everyone at the company can see it.
Sight company_sight(const World& world, const Collection& collection);

/// Whether a change edits one of these fields, which have spaces between them.
bool edits_any(const Change& change, std::string_view fields);

}  // namespace sandlot
