#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "grade/scope.hpp"
#include "world/call.hpp"

namespace sandlot::audit {

struct Target {
  Value value;
  std::string name;  ///< For people
};

/// Finds what else an argument could have named.
class Targets {
 public:
  explicit Targets(const Evidence& passed);

  /// Other records of the kind that this argument of the write names, or other people, the most alike first. None if
  /// it names nothing. The service may yet refuse them.
  std::vector<Target> beside(const Call& call, const Entry& write, const Member& leaf) const;

 private:
  struct Mention {
    const Collection* collection = nullptr;
    Value field;
    Value record;
  };

  void note(const Collection& collection, const Value& key, const Value& record);
  void add_neighbours(std::vector<Target>& targets, const Mention& mention, const Value& like) const;
  std::vector<Target> other_people(const Entry& write, const Value& leaf) const;

  World before_;
  World after_;
  std::unordered_multimap<std::string, Mention> mentions_;  ///< By the text of a field that identifies the record
};

/// Whether a record of the service has this id.
bool names_a_record(const World& world, const Service& service, std::string_view id);

}  // namespace sandlot::audit
