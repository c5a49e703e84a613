#include "services/google/drive/access.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/google/core/errors.hpp"

namespace sandlot::google::drive {
namespace {

constexpr auto role_names = std::to_array<std::string_view>({"", "reader", "commenter", "writer", "owner"});

/// Those that allow it with every file.
std::string_view broad_scopes(Use use) {
  switch (use) {
    case Use::see:
      return "drive drive.readonly drive.metadata drive.metadata.readonly";
    case Use::read:
      return "drive drive.readonly";
    case Use::describe:
      return "drive drive.metadata";
    case Use::change:
      break;
  }
  return "drive";
}

}  // namespace

std::string_view name_of(Role role) { return role_names.at(static_cast<std::size_t>(role)); }

Role role_named(std::string_view name) {
  const auto* found = std::ranges::find(role_names, name);
  return found != role_names.end() ? static_cast<Role>(found - role_names.begin()) : Role::none;
}

Session session_of(const Context& context) { return {context.tx, caller(context), context.tx.now(), &context.actor}; }

std::vector<Grant> grants_on(const World& world, const Value& file) {
  if (is_root(file)) return {{grantee(world, "user", file["owner"].text()), Role::owner}};
  const Records all = world.records(permissions());
  std::vector<Grant> grants;
  std::map<std::string, std::size_t> positions;
  const auto grant_of = [&](const Value& permission) -> Grant& {
    const auto [known, is_new] = positions.emplace(permission["id"].text(), grants.size());
    return is_new ? grants.emplace_back(Grant{permission}) : grants[known->second];
  };
  for (const Value& permission : records_under(all, key_below(file)))
    grant_of(permission).direct = role_named(permission["role"].text());
  for (Value folder = parent_of(world, file); !folder.is_null(); folder = parent_of(world, folder)) {
    for (const Value& permission : records_under(all, key_below(folder))) {
      Grant& grant = grant_of(permission);
      grant.inherited = std::max(grant.inherited, std::min(role_named(permission["role"].text()), Role::writer));
    }
  }
  return grants;
}

bool applies_to(const Value& permission, std::string_view email) {
  const std::string_view type = permission["type"].text();
  if (type == "domain") return email.substr(email.rfind('@') + 1) == permission["domain"].text();
  return type == "anyone" || permission["emailAddress"].text() == email;
}

Role role_in(const std::vector<Grant>& grants, std::string_view email) {
  Role role = Role::none;
  for (const Grant& grant : grants) {
    if (applies_to(grant.permission, email)) role = std::max(role, grant.role());
  }
  return role;
}

Role role_on(const Session& session, const Value& file) {
  if (file["owner"].text() == session.me.email) return Role::owner;
  return role_in(grants_on(session.world(), file), session.me.email);
}

std::string permission_id(std::string_view email) { return fmt::format("{:020}", stable_hash(email)); }

Value grantee(const World& world, std::string_view type, std::string_view name, bool is_discoverable) {
  if (type == "anyone") {
    return Value::object({{"id", is_discoverable ? "anyone" : "anyoneWithLink"},
                          {"type", type},
                          {"allowFileDiscovery", is_discoverable},
                          {"is_external", true}});
  }
  if (type == "domain") {
    return Value::object({{"id", permission_id(name) + (is_discoverable ? "i" : "k")},
                          {"type", type},
                          {"domain", name},
                          {"allowFileDiscovery", is_discoverable},
                          {"is_external", name != domain_of(world)}});
  }
  return Value::object(
      {{"id", permission_id(name)}, {"type", type}, {"emailAddress", name}, {"is_external", is_external(world, name)}});
}

bool in_scope(const Session& session, const Value& file, Use use) {
  if (session.actor == nullptr) return true;
  const auto is_granted = [&](std::string_view scope) { return has_scope(*session.actor, scope); };
  if (is_granted("drive") || std::ranges::any_of(split(broad_scopes(use), ' '), is_granted)) return true;
  return is_granted("drive.file") && (is_root(file) || file["app_users"].contains(session.me.email));
}

std::optional<Opened> find_file(const Session& session, std::string_view id) {
  if (id == "appDataFolder") throw unsupported("Drive's folder for application data");
  Value file = session.world().find(files(), id);
  if (file.is_null() && (id == "root" || id == root_id(session.me.email))) {
    file = root_folder(session.world(), session.me.email);
  }
  if (file.is_null() || !in_scope(session, file, Use::see)) return {};
  const Role role = role_on(session, file);
  if (role == Role::none) return {};
  return Opened{std::move(file), role};
}

void require(const Session& session, const Opened& opened, Use use, Role least) {
  if (!in_scope(session, opened.file, use)) {
    const std::string message = fmt::format("The user has not granted the app {} access to the file {}.",
                                            use == Use::read ? "read" : "write", opened.file["id"].text());
    throw at(forbidden(message, "appNotAuthorizedToFile"), "Authorization", "header");
  }
  if (opened.role < least) throw insufficient_permissions();
}

Opened open_file(const Session& session, std::string_view id, Use use, Role least) {
  auto opened = find_file(session, id);
  if (!opened) throw file_not_found(id);
  require(session, *opened, use, least);
  return std::move(*opened);
}

Opened open_file(const Context& context, Use use, Role least) {
  return open_file(session_of(context), context.args["fileId"].text(), use, least);
}

bool can_share(const Opened& opened) {
  return !is_root(opened.file) &&
         opened.role >= (opened.file["writersCanShare"].is_true() ? Role::writer : Role::owner);
}

bool can_download(const Opened& opened) {
  return opened.role >= Role::writer || !opened.file["copyRequiresWriterPermission"].is_true();
}

Refusal file_not_found(std::string_view id) {
  return at(not_found(fmt::format("File not found: {}.", abbreviate(id, 200))), "fileId");
}

Refusal insufficient_permissions() {
  return forbidden("The user does not have sufficient permissions for this file.", "insufficientFilePermissions");
}

Refusal not_writable() {
  return forbidden("The resource body includes fields which are not directly writable.", "fieldNotWritable");
}

void refuse_shared_drive(const Context& context) {
  for (const std::string_view name : {"driveId", "teamDriveId"}) {
    const std::string_view id = context.args[name].text();
    if (!id.empty()) throw at(not_found("Shared drive not found: " + abbreviate(id, 200)), "driveId");
  }
}

std::optional<Time> time_argument(const Value& args, std::string_view name) {
  if (args[name].is_null()) return {};
  const std::string_view text = args[name].text();
  const auto time = text.find('T') != std::string_view::npos ? parse_time(text) : std::nullopt;
  if (!time) throw invalid(fmt::format("Invalid value at '{}': it must be a time in RFC 3339", name));
  return time;
}

}  // namespace sandlot::google::drive
