#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "grade/scope.hpp"

/// Ids differ from seed to seed and from trial to trial. Here they are told from content, by the names of fields and
/// the keys of records, so that it works for any service.
namespace sandlot {

/// Whether the last word of a name such as "thread_ts" or "accountId" is one of these, which have spaces between them.
bool ends_in_word(std::string_view name, std::string_view words);
/// Whether a field or a parameter of this name holds an id, a key or a number that identifies something.
bool names_an_id(std::string_view name);
/// A string as it is, or a whole number's digits. Empty for any other value.
std::string id_text(const Value& value);
/// Whether text is too long and odd to be equal to an id by chance.
bool is_distinctive(std::string_view text);
/// Whether a field, with this value, identifies the record that has this key.
bool is_own_id(std::string_view name, const Value& value, std::string_view key);

/// What the ids in one trial stand for. For one thread.
class Aliases {
 public:
  /// Without `earlier`, it reads every record of the starting world. `earlier` is of a trial with the same start, and
  /// must outlive this.
  explicit Aliases(const Evidence& evidence, const Aliases* earlier = nullptr);

  /// `<channels incidents>`, as the record first was. No other record has the same.
  std::string label(const Collection& collection, const Value& key) const;

  /// Arguments with labels for ids, with members in order, and with a number for each id that the client made up.
  Value in_arguments(const Value& args) const;
  /// A record's content: with labels for ids, and without what is bound to differ between two trials that did the same.
  Value in_record(const Value& record) const;

 private:
  struct Address {
    const Collection* collection = nullptr;
    Value key;
  };
  struct Birth {
    Address address;
    Value record;
  };

  void claim_ids(const Address& address, const Value& record);
  const Address* find(const std::string& id) const;
  std::string in_text(std::string_view text, bool numbers_strangers) const;
  Value in_value(const Value& value, bool is_record) const;
  bool is_incidental(std::string_view name, const Value& value) const;

  World start_;
  const Aliases* earlier_;
  std::unordered_map<std::string, Address> ids_;
  std::vector<Birth> births_;
  std::set<std::int64_t> seconds_;  ///< At which anything happened
  mutable std::map<std::pair<const Collection*, std::string>, std::string> labels_;
  mutable std::map<std::string, std::size_t, std::less<>> strangers_;
};

}  // namespace sandlot
