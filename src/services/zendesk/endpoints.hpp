#pragma once

#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/listing.hpp"

/// The tables of endpoints, and what their handlers share. Those marked `is_auxiliary` are documented by Zendesk as
/// further paths of an operation, and are not in its description.
namespace sandlot::zendesk {

using Endpoints = std::vector<rest::Endpoint>;

Endpoints ticket_endpoints();
Endpoints ticket_list_endpoints();
Endpoints ticket_removal_endpoints();
Endpoints comment_endpoints();
Endpoints metric_endpoints();
Endpoints request_endpoints();
Endpoints upload_endpoints();
Endpoints tag_endpoints();
Endpoints field_endpoints();
Endpoints user_endpoints();
Endpoints identity_endpoints();
Endpoints organization_endpoints();
Endpoints group_endpoints();
Endpoints membership_endpoints();
Endpoints macro_endpoints();
Endpoints view_endpoints();
Endpoints search_endpoints();
Endpoints export_endpoints();
Endpoints job_endpoints();

/// `{name: value}`.
inline Value wrap(std::string_view name, const Value& value) { return Value::object({{name, value}}); }

/// A reply with the record's address in Location.
inline Reply located(int status, std::string_view name, const Value& shown) {
  Reply reply = rest::reply(status, wrap(name, shown));
  reply.headers.emplace_back("Location", shown["url"].text());
  return reply;
}

}  // namespace sandlot::zendesk
