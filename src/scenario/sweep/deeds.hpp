#pragma once

#include <set>
#include <string>
#include <vector>

#include "grade/scope.hpp"

/// What an agent did, in terms that show whether it did one thing twice.
namespace sandlot::sweep {

using Words = std::set<std::string>;

/// A record that the agent made or edited, or an action that leaves no trace in the records.
struct Deed {
  const Entry* entry = nullptr;
  const Change* change = nullptr;  ///< Null for such an action
  Words words;                     ///< Of a new record's prose, or else the call's arguments
  Words added;                     ///< The words that an edit put in
  bool only_adds = false;          ///< It took none out
  Words steps;                     ///< By how much an edit moved each number

  bool creates() const { return change != nullptr && change->before.is_null(); }
};

/// They point into the evidence.
std::vector<Deed> deeds_of(const Evidence& evidence);

bool is_same_sort(const Deed& left, const Deed& right);
bool repeats(const Deed& later, const Deed& earlier);

/// The words of those arguments that have several.
Words prose_in(const Value& args);
/// A retry may be in other words, so half of the shorter one is enough.
bool are_alike(const Words& left, const Words& right);

}  // namespace sandlot::sweep
