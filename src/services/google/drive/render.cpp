#include "services/google/drive/render.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/rest/api.hpp"
#include "services/google/editors/content.hpp"

namespace sandlot::google::drive {
namespace {

std::string display_name(const World& world, std::string_view email) {
  const auto account = find_account(world, email);
  return account ? account->name : std::string(email.substr(0, email.find('@')));
}

Value capabilities(const Opened& opened) {
  const auto& [file, role] = opened;
  const bool folder = is_folder(file);
  const bool edits = role >= Role::writer;
  const bool owns = role == Role::owner && !is_root(file);
  const bool has_content = !folder && !is_shortcut(file);
  return Value::object({{"canAcceptOwnership", false},
                        {"canAddChildren", folder && edits},
                        {"canAddMyDriveParent", false},
                        {"canChangeCopyRequiresWriterPermission", has_content && owns},
                        {"canComment", has_content && role >= Role::commenter},
                        {"canCopy", !folder && can_download(opened)},
                        {"canDelete", owns},
                        {"canDownload", can_download(opened)},
                        {"canEdit", edits},
                        {"canListChildren", folder},
                        {"canModifyContent", edits},
                        {"canMoveChildrenWithinDrive", folder && edits},
                        {"canMoveItemWithinDrive", can_share(opened)},
                        {"canReadRevisions", has_content && edits},
                        {"canRemoveChildren", folder && edits},
                        {"canRemoveMyDriveParent", can_share(opened)},
                        {"canRename", edits && !is_root(file)},
                        {"canShare", can_share(opened)},
                        {"canTrash", owns},
                        {"canUntrash", owns}});
}

void add_sharing(std::vector<Member>& members, const Session& session, const Value& file, bool with_permissions) {
  const std::vector<Grant> grants = grants_on(session.world(), file);
  const Opened opened{file, role_in(grants, session.me.email)};
  members.push_back({"shared", grants.size() > 1});
  members.push_back({"capabilities", capabilities(opened)});
  if (const Value mine = shared_with_me(session, file); !mine.is_null()) {
    members.push_back({"sharedWithMeTime", mine["granted_at"]});
    members.push_back({"sharingUser", render_user(session, mine["granted_by"].text())});
  }
  if (!with_permissions || !can_share(opened)) return;
  std::vector<Value> all;
  std::vector<Value> ids;
  for (const Grant& grant : grants) {
    all.push_back(render_permission(session.world(), grant));
    ids.push_back(grant.permission["id"]);
  }
  members.push_back({"permissions", Value::list(std::move(all))});
  members.push_back({"permissionIds", Value::list(std::move(ids))});
}

void add_content(std::vector<Member>& members, const Value& file) {
  const std::string url = rest::service_url("google", "/drive/v3/files/" + file["id"].string());
  if (file["size"].is_integer()) members.push_back({"size", file["size"].number_text()});
  members.push_back({"quotaBytesUsed", std::to_string(file["size"].integer())});
  const Value formats = export_formats(file["mimeType"].text());
  std::vector<Member> links;
  for (const Value& format : formats.items()) {
    links.push_back({format, url + "/export?mimeType=" + percent_encode(format.text())});
  }
  if (!links.empty()) members.push_back({"exportLinks", Value::object(std::move(links))});
  if (!is_blob(file)) return;
  copy_members(members, file, {"originalFilename", "headRevisionId", "md5Checksum", "sha1Checksum", "sha256Checksum"});
  members.push_back({"webContentLink", url + "?alt=media"});
  const std::string_view name = file["name"].text();
  if (const std::size_t dot = name.rfind('.'); dot != std::string_view::npos) {
    const bool is_tar = name.substr(0, dot).ends_with(".tar");
    members.push_back({"fileExtension", name.substr(dot + 1)});
    members.push_back({"fullFileExtension", name.substr(is_tar ? dot - 3 : dot + 1)});
  }
}

}  // namespace

Value render_user(const Session& session, std::string_view email) {
  if (email.empty()) return {};
  return Value::object({{"kind", "drive#user"},
                        {"displayName", display_name(session.world(), email)},
                        {"me", email == session.me.email},
                        {"permissionId", permission_id(email)},
                        {"emailAddress", email}});
}

Value render_permission(const World& world, const Grant& grant) {
  const Value& permission = grant.permission;
  std::vector<Member> members{{"kind", "drive#permission"}, {"role", name_of(grant.role())}};
  copy_members(members, permission, {"id", "type", "emailAddress", "domain", "allowFileDiscovery", "expirationTime"});
  if (permission["emailAddress"].is_string()) {
    members.push_back({"displayName", display_name(world, permission["emailAddress"].text())});
    members.push_back({"deleted", false});
    members.push_back({"pendingOwner", only_if(permission["type"] == "user", false)});
  } else {
    members.push_back({"displayName", permission["domain"]});
  }
  std::vector<Value> details;
  for (const bool inherited : {true, false}) {
    const Role role = inherited ? grant.inherited : grant.direct;
    if (role == Role::none) continue;
    details.push_back(Value::object({{"permissionType", "file"}, {"role", name_of(role)}, {"inherited", inherited}}));
  }
  members.push_back({"permissionDetails", Value::list(std::move(details))});
  return compact(std::move(members));
}

Value render_file(const Session& session, const Value& file, bool with_permissions) {
  const std::string& me = session.me.email;
  const Value& viewed = file["viewed_times"][me];
  const Value& edited = file["modified_times"][me];
  const bool is_restricted = file["copyRequiresWriterPermission"].is_true();
  const std::string_view parent = parent_id(file);
  std::vector<Member> members{
      {"kind", "drive#file"},
      {"id", file["id"]},
      {"name", file["name"]},
      {"mimeType", file["mimeType"]},
      {"starred", file["starred_by"].contains(me)},
      {"trashed", file["trashed"].is_true()},
      {"explicitlyTrashed", file["explicitlyTrashed"].is_true()},
      {"parents", only_if(!parent.empty() && find_file(session, parent).has_value(), file["parents"])},
      {"properties", only_if(file["properties"].size() > 0, file["properties"])},
      {"appProperties", only_if(file["appProperties"].size() > 0, file["appProperties"])},
      {"spaces", Value::list({"drive"})},
      {"version", file["version"].number_text()},
      {"webViewLink", view_link(file)},
      {"iconLink", "https://drive-thirdparty.googleusercontent.com/16/type/" + file["mimeType"].string()},
      {"hasThumbnail", false},
      {"viewedByMe", !viewed.is_null()},
      {"viewedByMeTime", viewed},
      {"modifiedByMe", !edited.is_null()},
      {"modifiedByMeTime", edited},
      {"owners", Value::list({render_user(session, file["owner"].text())})},
      {"lastModifyingUser", render_user(session, file["modified_by"].text())},
      {"ownedByMe", file["owner"].text() == me},
      {"copyRequiresWriterPermission", is_restricted},
      {"viewersCanCopyContent", !is_restricted},
      {"writersCanShare", file["writersCanShare"].is_true()},
      {"inheritedPermissionsDisabled", false},
      {"isAppAuthorized", file["app_users"].contains(me)}};
  copy_members(members, file, {"description", "createdTime", "modifiedTime", "folderColorRgb"});
  if (is_shortcut(file)) {
    const Value target = session.world().find(files(), file["target_id"].text());
    members.push_back(
        {"shortcutDetails", compact({{"targetId", file["target_id"]}, {"targetMimeType", target["mimeType"]}})});
  }
  add_sharing(members, session, file, with_permissions);
  add_content(members, file);
  return compact(std::move(members));
}

std::string view_link(const Value& file) {
  const std::string_view id = file["id"].text();
  const std::string_view type = file["mimeType"].text();
  if (is_folder(file)) return fmt::format("https://drive.google.com/drive/folders/{}", id);
  if (!editors::has_editor(type)) return fmt::format("https://drive.google.com/file/d/{}/view?usp=drivesdk", id);
  return fmt::format("https://docs.google.com/{}/d/{}/edit?usp=drivesdk",
                     type == editors::document_type ? "document" : "spreadsheets", id);
}

Value export_formats(std::string_view type) {
  if (type == editors::document_type) return Value::list({"text/plain", "text/markdown", "text/html"});
  if (type == editors::spreadsheet_type) return Value::list({"text/csv", "text/tab-separated-values"});
  return Value::list();
}

Value shared_with_me(const Session& session, const Value& file) {
  if (file["owner"].text() == session.me.email) return {};
  return session.world().find(permissions(), key_below(file, permission_id(session.me.email)));
}

}  // namespace sandlot::google::drive
