#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "services/zendesk/records.hpp"
#include "world/service.hpp"

namespace sandlot::zendesk {

/// What the agent signs in with, in every world.
inline constexpr const char* agent_email = "agent@acme.test";

/// A user at work: in a call, or in the past that a world's file describes.
struct Session {
  Transaction& tx;
  Value user;  ///< Null for an anonymous caller
  Time now;
  std::string_view channel = "api";
  bool takes_names = false;  ///< A step or a world's file may say "dana" where Zendesk wants an id
  bool is_seeding = false;

  const World& world() const { return tx.world(); }
  Value find(const Collection& collection, const Value& id) const { return find_record(world(), collection, id); }
  Value get(const Collection& collection, const Value& id) const { return get_record(world(), collection, id); }

  /// Stores a record without its null fields, and returns it. One without `created_at` is new, and gets that and an
  /// `id` if it has none. One that has not changed is left alone.
  Value save(const Collection& collection, const Value& record, Authorship authorship = Authorship::direct) const;
  void erase(const Collection& collection, const Value& record, Authorship authorship = Authorship::direct) const;
  /// A place in the order of incremental exports, after all so far.
  Value next_revision() const;
  /// For webhooks.
  void announce(std::string_view type, const Value& id, const Value& event = {}) const;
};

/// Each refuses those who are less. Light agents are staff, and no full agents.
Session anyone(Context& context);
Session staff(Context& context);
Session full_agent(Context& context);
Session admin(Context& context);
void require_admin(const Session& session);

inline bool is_staff(const Value& user) { return user["role"] == "agent" || user["role"] == "admin"; }
inline bool is_admin(const Value& user) { return user["role"] == "admin"; }
inline bool is_full_agent(const Value& user) { return is_staff(user) && !user["is_light_agent"].is_true(); }

/// By any of their addresses, in any case. Null if there is none.
Value user_with_email(const World& world, std::string_view email);
/// Who a call acts as. An API token belongs to the account, so the address beside it decides. Null if nobody.
Value caller_of(const World& world, const Actor& actor, const Value& notes);

/// The record of a `kind` ("user", "ticket", "group"…) that people call `name`; null if there is none.
Value find_named(const World& world, std::string_view kind, std::string_view name);

}  // namespace sandlot::zendesk
