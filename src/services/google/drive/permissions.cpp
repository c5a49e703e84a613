#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/google/core/addresses.hpp"
#include "services/google/core/disclosures.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/drive/endpoints.hpp"
#include "services/google/drive/render.hpp"
#include "services/google/drive/store.hpp"
#include "services/google/gmail/deliver.hpp"
#include "world/clock.hpp"

namespace sandlot::google::drive {
namespace {

using namespace rest::input;

constexpr const char* expiry_action = "drive.expire_permission";

Refusal bad_sharing(std::string_view message) {
  return failure(400, "invalidSharingRequest", fmt::format("Bad Request. User message: \"{}\"", message));
}

Refusal missing(std::string_view field) {
  return at(failure(400, "required", fmt::format("The permission {} field is required.", field)),
            fmt::format("permission.{}", field), "other");
}

bool is_domain(std::string_view name) {
  return name.find('.') != std::string_view::npos && !name.starts_with('.') && !name.ends_with('.') &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") == std::string_view::npos;
}

Value read_grantee(const World& world, const Value& args) {
  const std::string_view type = args["type"].text();
  const bool is_discoverable = args["allowFileDiscovery"].is_true();
  if (type.empty()) throw missing("type");
  if (type == "anyone") return grantee(world, type, {}, is_discoverable);
  if (type == "domain") {
    const std::string domain = to_lower(trim(args["domain"].text()));
    if (!is_domain(domain))
      throw invalid("The specified domain is invalid or not applicable for the given permission type.");
    return grantee(world, type, domain, is_discoverable);
  }
  const auto email = plain_address(args["emailAddress"].text());
  if (!email) {
    throw invalid("The specified emailAddress is invalid or not applicable for the given permission type.");
  }
  if (is_discoverable) throw invalid("allowFileDiscovery is not valid for individual users.");
  return grantee(world, find_account(world, *email) ? "user" : type, *email);
}

Role read_role(const Value& args) {
  if (args["role"].is_null()) throw missing("role");
  const Role role = role_named(args["role"].text());
  if (role == Role::none) {
    throw forbidden("Organizer roles are only valid for shared drives.", "organizerOnNonTeamDriveNotSupported");
  }
  if (role == Role::owner && !args["transferOwnership"].is_true()) {
    throw at(forbidden("The transferOwnership parameter must be enabled when the permission role is 'owner'."),
             "transferOwnership");
  }
  return role;
}

Value with_expiry(Context& context, const Value& file, const Value& permission, Role role) {
  const auto time = time_argument(context.args, "expirationTime");
  if (!time) return context.args["removeExpiration"].is_true() ? permission.without("expirationTime") : permission;
  if (permission["emailAddress"].is_null() || role == Role::owner || (is_folder(file) && role == Role::writer)) {
    throw forbidden("Expiration dates cannot be set on this item.", "cannotSetExpiration");
  }
  if (*time <= context.tx.now()) {
    throw failure(400, "expirationDatesMustBeInTheFuture", "Expiration dates must be in the future.");
  }
  if (*time > context.tx.now() + std::chrono::days(366)) {
    throw invalid("The expiration time cannot be more than a year in the future.");
  }
  set_timer(context, *time, "google", expiry_action, Value::object({{"fileId", file["id"]}, {"id", permission["id"]}}));
  return permission.with("expirationTime", format_millis(*time));
}

void expire(Context& context) {
  const Value file = context.tx.find(files(), context.args["fileId"].text());
  const std::string key = key_below(file, context.args["id"].text());
  const auto due = parse_time(context.tx.find(permissions(), key)["expirationTime"].text());
  if (!due || *due > context.tx.now()) return;
  context.tx.erase(permissions(), key, Authorship::derived);
  save(session_of(context), file, Authorship::derived);
}

/// Null if it was given only on a folder above.
Value own_permission(const Session& session, const Value& file, const Value& id) {
  return session.tx.find(permissions(), key_below(file, id.text()));
}

Grant find_grant(const World& world, const Value& file, const Value& id) {
  for (Grant& each : grants_on(world, file)) {
    if (each.permission["id"] == id) return std::move(each);
  }
  throw at(not_found(fmt::format("Permission not found: {}.", abbreviate(id.text(), 200))), "permissionId");
}

void transfer(const Session& session, const Opened& opened, const Value& heir, bool moves) {
  const std::string_view email = heir["emailAddress"].text();
  const World& world = session.world();
  if (opened.role != Role::owner) throw insufficient_permissions();
  if (email == session.me.email) return;
  if (heir["type"] != "user" || !find_account(world, email) || is_external(world, email) ||
      is_external(world, session.me.email)) {
    throw bad_sharing(
        "Ownership can only be transferred to another user in the same organization as the current owner.");
  }
  grant(session, opened.file, grantee(world, "user", session.me.email), Role::writer);
  grant(session, opened.file, heir.without("expirationTime"), Role::owner);
  const Value file = opened.file.with("owner", email);
  save(session, moves ? file.with("parents", Value::list({root_id(email)})) : file);
}

/// Whether the grantee gets an email.
bool is_notified(const World& world, const Value& args, const Value& permission, Role role) {
  const Value& asked = args["sendNotificationEmail"];
  const std::string_view email = permission["emailAddress"].text();
  if (email.empty() ? asked.is_true() : role == Role::owner && asked == false) {
    throw at(forbidden("The sendNotificationEmail parameter is only applicable for permissions of type 'user' or "
                       "'group', and must not be disabled for ownership transfers."),
             "sendNotificationEmail");
  }
  if (asked == false && permission["type"] == "user" && !is_external(world, email) && !find_account(world, email)) {
    throw bad_sharing(fmt::format(
        "You are trying to invite {}. Since there is no Google account associated with this email address, you must "
        "check the \"Notify people\" box to invite this recipient.",
        email));
  }
  return !email.empty() && asked != false;
}

void notify(const Session& session, const Value& file, const std::string& email, std::string_view message) {
  if (email == session.me.email) return;
  const std::string subject =
      fmt::format("{} shared with you: \"{}\"", is_folder(file) ? "Folder" : "Item", file["name"].text());
  const std::string text =
      fmt::format("{} ({}) has shared this with you:\n\n{}\n{}\n{}{}", session.me.name, session.me.email,
                  file["name"].text(), view_link(file), message.empty() ? "" : "\n", message);
  gmail::deliver(session.tx, {.from_name = session.me.name + " (via Google Drive)",
                              .from = "drive-shares-dm-noreply@google.com",
                              .to = {email},
                              .subject = subject,
                              .text = text});
  if (message.empty()) return;
  disclose(session.tx,
           {.kind = "email", .id = file["id"].string(), .title = subject, .text = text, .recipients = {email}});
}

Reply create(Context& context) {
  const Session session = session_of(context);
  const Value& args = context.args;
  const Opened opened = open_file(context, Use::change);
  const Value& file = opened.file;
  const Value asked = read_grantee(session.world(), args);
  const Role role = read_role(args);
  if (!can_share(opened)) throw insufficient_permissions();
  const bool notifies = is_notified(session.world(), args, asked, role);
  // It never lowers what someone has.
  const Value held = own_permission(session, file, asked["id"]);
  const Role raised = std::max(role, role_named(held["role"].text()));
  const Value permission = with_expiry(context, file, asked, raised);
  if (role == Role::owner) {
    transfer(session, opened, permission, args["moveToNewOwnersRoot"].is_true());
  } else if (held["role"] != name_of(raised) || held["expirationTime"] != permission["expirationTime"]) {
    grant(session, file, permission, raised);
    save(session, file, Authorship::echoed);
  }
  if (notifies) notify(session, file, asked["emailAddress"].string(), args["emailMessage"].text());
  return render_permission(session.world(), find_grant(session.world(), file, asked["id"]));
}

Reply update(Context& context) {
  const Session session = session_of(context);
  const Value& args = context.args;
  const Opened opened = open_file(context, Use::change);
  const Value& file = opened.file;
  if (!can_share(opened)) throw insufficient_permissions();
  const Grant held = find_grant(session.world(), file, args["permissionId"]);
  for (const std::string_view name : {"id", "type", "emailAddress", "domain", "allowFileDiscovery"}) {
    if (!args[name].is_null()) throw not_writable();
  }
  const Role role = read_role(args);
  if (held.direct == Role::owner && role != Role::owner) {
    throw forbidden("The owner of a file cannot be removed.", "cannotRemoveOwner");
  }
  if (role < held.inherited) {
    throw forbidden(
        "Cannot modify a permission on an item to be less than the inherited access from a direct or "
        "indirect parent.",
        "cannotModifyInheritedPermission");
  }
  const Value start = held.direct == Role::none ? held.permission.without("expirationTime") : held.permission;
  const Value permission = with_expiry(context, file, start, role);
  if (role == Role::owner) {
    transfer(session, opened, permission, false);
    notify(session, file, permission["emailAddress"].string(), {});
  } else if (role != held.direct || permission != held.permission) {
    grant(session, file, permission, role);
    save(session, file, Authorship::echoed);
  }
  return render_permission(session.world(), find_grant(session.world(), file, args["permissionId"]));
}

Reply remove(Context& context) {
  const Session session = session_of(context);
  const Opened opened = open_file(context, Use::change);
  const Value& id = context.args["permissionId"];
  if (!can_share(opened) && id != permission_id(session.me.email)) throw insufficient_permissions();
  const Grant held = find_grant(session.world(), opened.file, id);
  if (held.direct == Role::owner) throw forbidden("The owner of a file cannot be removed.", "cannotRemoveOwner");
  if (held.direct == Role::none) {
    throw forbidden("The authenticated user cannot delete the permission, which is inherited.",
                    "cannotDeletePermission");
  }
  context.tx.erase(permissions(), key_below(opened.file, id.text()));
  save(session, opened.file, Authorship::echoed);
  return rest::no_content();
}

Reply get(Context& context) {
  const World& world = context.tx.world();
  const Value& id = context.args["permissionId"];
  const Role least = id == permission_id(caller(context).email) ? Role::reader : Role::writer;
  return render_permission(world, find_grant(world, open_file(context, Use::see, least).file, id));
}

Reply list_permissions(Context& context) {
  const World& world = context.tx.world();
  std::vector<Value> all;
  for (const Grant& each : grants_on(world, open_file(context, Use::see, Role::writer).file)) {
    all.push_back(render_permission(world, each));
  }
  const std::size_t size = strict_page_size(context, "pageSize", all.size(), 100);
  return page_by_id(context, "drive#permissionList", "permissions", std::move(all), size);
}

}  // namespace

TimerAction permission_expiry() { return {expiry_action, expire}; }

Endpoints permission_endpoints() {
  const rest::Input admin = flag("useDomainAdminAccess").unsupported();
  const rest::Input expansive = flag("enforceExpansiveAccess");
  const std::vector<rest::Input> body{
      text("role").nullable().one_of("owner organizer fileOrganizer writer commenter reader"),
      text("type").nullable().one_of("user group domain anyone"),
      text("emailAddress").nullable().identifies("person"),
      text("domain").nullable(),
      flag("allowFileDiscovery").nullable(),
      text("expirationTime").nullable(),
      flag("pendingOwner").unsupported(),
      flag("inheritedPermissionsDisabled").unsupported(),
      text("view").unsupported()};
  return {
      {.name = "drive.permissions.create",
       .route = "POST /drive/v3/files/{fileId}/permissions",
       .summary = "Shares a file, or a folder with all that is in it.",
       .query = drive_query({flag("sendNotificationEmail"), text("emailMessage"), flag("transferOwnership"),
                             flag("moveToNewOwnersRoot"), flag("enforceSingleParent"), expansive, admin}),
       .body = body,
       .gaps = "A group is an address without members",
       .handle = create},
      {.name = "drive.permissions.list",
       .route = "GET /drive/v3/files/{fileId}/permissions",
       .summary = "Lists who has access to a file, through its folders too.",
       .query = drive_query(
           {integer("pageSize"), text("pageToken"), text("includePermissionsForView").one_of("published"), admin}),
       .handle = list_permissions},
      {.name = "drive.permissions.get",
       .route = "GET /drive/v3/files/{fileId}/permissions/{permissionId}",
       .summary = "Gets a permission.",
       .query = drive_query({admin}),
       .handle = get},
      {.name = "drive.permissions.update",
       .route = "PATCH /drive/v3/files/{fileId}/permissions/{permissionId}",
       .summary = "Changes a permission's role or expiry, or hands the file over.",
       .query = drive_query({flag("removeExpiration"), flag("transferOwnership"), expansive, admin}),
       .body = body,
       .destroys = true,
       .handle = update},
      {.name = "drive.permissions.delete",
       .route = "DELETE /drive/v3/files/{fileId}/permissions/{permissionId}",
       .summary = "Takes back a permission that was given on this file.",
       .query = drive_query({expansive, admin}),
       .handle = remove},
  };
}

}  // namespace sandlot::google::drive
