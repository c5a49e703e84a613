#include "services/google/drive/drive.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/google/drive/access.hpp"
#include "services/google/drive/endpoints.hpp"
#include "services/google/drive/order.hpp"

namespace sandlot::google::drive {
namespace {

/// By id, path or name. Of several with that name, the oldest that the person can see.
std::optional<std::string> find_named(const World& world, std::string_view handle, std::string_view text) {
  const Value me = account_of(world, handle).email;
  if (text == "root" || text == root_id(me.text()) || !world.find(files(), text).is_null()) return std::string(text);
  // A path ends in the name, with "%2F" for its slashes.
  const std::string_view last = text.substr(text.rfind('/') + 1);
  std::vector<Value> named =
      last.find("%2F") == std::string_view::npos ? files_named(world, last) : records_under(world.records(files()));
  if (last != text) std::ranges::move(files_named(world, text), std::back_inserter(named));
  std::erase_if(named, [&](const Value& file) { return file["path"].text() != text && file["name"].text() != text; });
  if (named.empty()) return {};
  const auto rank = [&](const Value& file) {
    return std::pair(!file["readers"].contains(me), file["creation_order"].integer());
  };
  return std::ranges::min(named, {}, rank)["id"].string();
}

std::optional<std::string> resolve(const World& world, std::string_view handle, std::string_view kind,
                                   std::string_view text) {
  if (kind == "file") return find_named(world, handle, text);
  if (kind != "permission") return {};
  const auto account = find_account(world, text);
  if (account) return permission_id(account->email);
  return text.find('@') != std::string_view::npos ? permission_id(to_lower(text)) : std::string(text);
}

/// Addresses and domains in lower case, and `parents` as a list.
Value canonical_args(const World&, const Call& call) {
  Value args = call.args;
  for (const std::string_view name : {"emailAddress", "domain"}) {
    if (args[name].is_string()) args = args.with(name, to_lower(trim(args[name].text())));
  }
  return args["parents"].is_string() ? args.with("parents", Value::list({args["parents"]})) : args;
}

std::map<std::string_view, std::string_view> default_fields() {
  constexpr std::string_view file = "kind,id,name,mimeType";
  constexpr std::string_view permission = "kind,id,type,role,allowFileDiscovery";
  constexpr std::string_view revision = "kind,id,mimeType,modifiedTime,keepForever,published";
  std::map<std::string_view, std::string_view> fields{
      {"drive.files.create", file},
      {"drive.files.copy", file},
      {"drive.files.get", file},
      {"drive.files.update", file},
      {"drive.files.list", "kind,nextPageToken,incompleteSearch,files(kind,id,name,mimeType)"},
      {"drive.changes.list",
       "kind,nextPageToken,newStartPageToken,changes(kind,type,changeType,time,removed,fileId,file(kind,id,name,"
       "mimeType))"},
      {"drive.permissions.create", permission},
      {"drive.permissions.get", permission},
      {"drive.permissions.update", permission},
      {"drive.permissions.list", "kind,nextPageToken,permissions(kind,id,type,role,allowFileDiscovery)"},
      {"drive.revisions.get", revision},
      {"drive.revisions.update", revision},
      {"drive.revisions.list", "kind,nextPageToken,revisions(kind,id,mimeType,modifiedTime)"}};
  constexpr std::string_view without_default =
      "drive.about.get drive.comments.create drive.comments.get drive.comments.list drive.comments.update "
      "drive.replies.create drive.replies.get drive.replies.list drive.replies.update";
  for (const std::string_view name : split(without_default, ' ')) fields[name] = "";
  return fields;
}

}  // namespace

Part part() {
  Endpoints endpoints;
  for (const auto table :
       {file_endpoints, listing_endpoints, permission_endpoints, comment_endpoints, revision_endpoints}) {
    for (rest::Endpoint& endpoint : table()) endpoints.push_back(std::move(endpoint));
  }
  return {.name = "drive",
          .collections = {&files(), &permissions(), &comments(), &revisions(), &contents(), &deleted_comments(),
                          &changes(), &spare_ids()},
          .endpoints = std::move(endpoints),
          .timer_actions = {permission_expiry()},
          .tools = tools(),
          .vocabularies = {{"type of Drive permission", {"user", "group", "domain", "anyone"}},
                           {"Drive role", {"owner", "writer", "commenter", "reader"}}},
          .default_fields = default_fields(),
          .path_kinds = {{"fileId", "file"}, {"permissionId", "permission"}},
          .seed = seed,
          .resolve = resolve,
          .canonical_args = canonical_args};
}

}  // namespace sandlot::google::drive
