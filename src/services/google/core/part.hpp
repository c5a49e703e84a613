#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "services/common/rest/api.hpp"

/// What one of Google's APIs gives to the service. Each has a line in google.cpp.
///
/// An endpoint's `name` is its discovery id ("gmail.users.messages.send"), and its `route` has the whole path
/// ("POST /gmail/v1/users/{userId}/messages/send", "POST /v1/documents/{documentId}:batchUpdate"). The service adds
/// what the APIs have in common, so a row leaves it out:
/// - `scopes`, which are the vendor's for that id, by short name ("gmail.readonly", and "mail" for all of Gmail);
/// - the system parameters. A handler returns the whole resource, and `fields` is applied to it. Null members are
///   dropped at any depth. `alt` is in `args`, and "media" is let through only where the vendor has downloads;
/// - the paths below /upload, where the vendor has them. See media.hpp.
namespace sandlot::google {

using Endpoints = std::vector<rest::Endpoint>;

struct Part {
  std::string_view name;                       ///< "gmail", which is also its key in `services.google`
  std::vector<const Collection*> collections;  ///< Named "google.NAME"
  Endpoints endpoints;
  std::vector<Operation> operations;  ///< What only scripted people do. Their names start with the part's.
  std::vector<TimerAction> timer_actions;
  std::vector<Tool> tools;
  std::map<std::string, std::vector<std::string>> vocabularies;

  /// The mask for a call without `fields`, by operation. An empty one makes `fields` required.
  std::map<std::string_view, std::string_view> default_fields;
  /// What variables of paths identify: {"fileId", "file"}.
  std::vector<std::pair<std::string_view, std::string_view>> path_kinds;

  /// Called for every new world, once the accounts are known. The section may be absent. May be null.
  void (*seed)(Transaction&, const Node& section) = nullptr;
  /// See `Service::resolve`; nothing for another part's kind. The service resolves "person" to an address. May be null.
  std::optional<std::string> (*resolve)(const World&, std::string_view handle, std::string_view kind,
                                        std::string_view text) = nullptr;
  /// See `Service::canonical_args`. For this part's operations only. May be null.
  Value (*canonical_args)(const World&, const Call&) = nullptr;
};

}  // namespace sandlot::google
