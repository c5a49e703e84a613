#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/openapi/wire.hpp"

/// How a list endpoint filters, sorts and pages, and where its reply says so.
namespace sandlot::openapi {

struct Listing;

/// Where a list's records are in the reply, and what they look like there.
struct ListReply {
  const Response* response = nullptr;
  schema::Schema body;
  std::vector<std::string> items_path;  ///< Keys from the body to the list; none if the body is the list
  schema::Schema item;
};

/// `fields` are the names that the listed records may have. `overrides` is the `list` key of the resource in a world,
/// and may be absent. Throws InvalidInput for a mistake in that, and never for the description.
std::shared_ptr<const Listing> infer_listing(const Endpoint& endpoint, const ListReply& reply,
                                             const std::vector<expr::Field>& fields, std::string_view id_field,
                                             const Node& overrides);

/// Overrides hold for each of a resource's lists that has the parameter. Throws InvalidInput if they name one that none
/// has.
void check_overrides(const std::vector<const Listing*>& listings, const Node& overrides);

/// `{paging, sorting, filters, ignored}`: which parameter does what, and which have no effect.
Value inspect(const Listing& listing);

/// The records that a list may show, oldest first: those of `records` whose keys start with `prefix`.
struct Candidates {
  Records records;
  std::string prefix;
  /// A record's key and last state. It finds a removed one too, for a client that pages by ids and deletes as it goes.
  std::function<std::optional<Member>(const Value& id)> find_by_id{};
};

struct ListPage {
  std::vector<Value> records;  ///< As stored
  /// The reply's totals, cursors and links, nested as its schema has them; without the list itself.
  Value envelope = Value::object();
  Headers headers;
  /// The links and cursors among them, by their paths; see `with_leads`.
  std::vector<std::pair<std::vector<std::string>, Value>> leads;
};

/// The body with the page's links and cursors as they were. Making a body fit its schema may invent a next page where
/// there is none, and a client would follow it for ever.
Value with_leads(Value body, const ListPage& page);

/// `url` is the request's, without its query, for links. Throws a Refusal for a cursor or an order that cannot be read.
ListPage find_page(const Listing& listing, const Candidates& candidates, const Input& input, std::string_view url);

}  // namespace sandlot::openapi
