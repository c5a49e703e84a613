#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/records.hpp"
#include "services/google/drive/endpoints.hpp"
#include "services/google/drive/store.hpp"
#include "services/google/editors/content.hpp"

namespace sandlot::google::drive {
namespace {

Time read_ago(const Transaction& tx, const Node& ago, Time otherwise) {
  const Time time = ago ? tx.now() - ago.duration() : otherwise;
  if (unix_seconds(time) < 0) ago.fail("this is before 1970");
  return time;
}

std::string read_type(const Node& entry, std::string_view name) {
  const Node node = entry["type"];
  if (!node) return std::string(entry["files"] ? folder_type : type_for_name(name));
  std::string type = to_lower(node.text());
  if (type == shortcut_type) node.fail("a world's file cannot hold a shortcut", "create it in a step of `setup`");
  if (type.find('/') != std::string::npos) return type;
  static const std::vector<std::string> kinds{"folder", "document", "spreadsheet"};
  return "application/vnd.google-apps." + kinds[node.choice("type of file", kinds)];
}

std::string read_id(const World& world, const Node& node) {
  if (!node) return {};
  std::string id = node.text();
  if (id.empty() || id.find_first_not_of(alphabet::url_safe) != std::string::npos) {
    node.fail("an id is made of letters, digits, \"-\" and \"_\"");
  }
  if (is_listed(id, "root trash generateIds appDataFolder") || !world.find(files(), id).is_null()) {
    node.fail(fmt::format("the id \"{}\" is taken", id));
  }
  return id;
}

Value with_seeded_content(const Session& session, const Value& file, const Node& entry) {
  const Node content = entry["content"];
  const Node encoded = entry["content_base64"];
  const std::string_view type = file["mimeType"].text();
  if (encoded && (content || !is_blob(file))) encoded.fail("only an uploaded file without `content` can have this");
  if (editors::has_editor(type)) {
    if (content) {
      editors::seed_content(session.tx, file["id"].text(), type, content);
    } else {
      editors::import_content(session.tx, file["id"].text(), type, {});
    }
    return with_native_content(session, file);
  }
  if (!is_blob(file)) {
    if (content) content.fail(fmt::format("a file of the type {} has no content", type));
    return file;
  }
  const auto bytes = encoded ? from_base64(encoded.text()) : content.text_or("");
  if (!bytes) encoded.fail("this is not base64");
  return with_bytes(session, file, *bytes);
}

void seed_sharing(const Session& session, const Value& file, const Node& share) {
  static const std::vector<std::string> roles{"reader", "commenter", "writer"};
  const World& world = session.world();
  for (const Node& entry : share.members()) {
    const Role role = role_named(roles[entry.choice("role", roles)]);
    const std::string who = entry.key().text();
    const Value permission = who == "anyone" || who == "domain"
                                 ? grantee(world, who, domain_of(world), who == "domain")
                                 : grantee(world, "user", read_address(world, entry.key()));
    if (permission["emailAddress"] != file["owner"]) grant(session, file, permission, role);
  }
}

/// `comment` is null unless it is a reply to that.
Value seed_remark(Transaction& tx, const Value& file, const Node& entry, const Value& comment) {
  const Time earlier = *parse_time((comment.is_null() ? file : comment)["modifiedTime"].text());
  const Session session{tx, read_account(tx.world(), entry.require("as")), read_ago(tx, entry["ago"], earlier)};
  return save_comment(session, file,
                      compact({{"content", entry.require("text").text()},
                               {"commentId", comment["id"]},
                               {"action", only_if(entry["resolves"].boolean_or(false), "resolve")}}));
}

void seed_comments(Transaction& tx, const Value& file, const Node& section) {
  for (const Node& entry : section.items()) {
    if (is_folder(file)) section.fail("a folder cannot have comments");
    entry.allow_keys({"as", "text", "ago", "replies"});
    const Value comment = seed_remark(tx, file, entry, {});
    for (const Node& reply : entry["replies"].items()) {
      reply.allow_keys({"as", "text", "ago", "resolves"});
      seed_remark(tx, file, reply, comment);
    }
  }
}

/// `above` has the owner and the time that files take unless they name their own. `folder` is null at the top.
void seed_files(const Session& above, const Value& folder, const Node& section) {
  Transaction& tx = above.tx;
  for (const Node& entry : section.members()) {
    entry.allow_keys({"name", "id", "type", "owner", "ago", "description", "content", "content_base64", "share",
                      "files", "comments", "starred_by", "trashed", "opened_with_app"});
    const Session session{tx, entry["owner"] ? read_account(tx.world(), entry["owner"]) : above.me,
                          read_ago(tx, entry["ago"], above.now)};
    const std::string name = entry["name"].text_or(entry.key().text());
    if (name.empty()) entry.key().fail("a file needs a name");
    const std::string parent = folder.is_null() ? root_id(session.me.email) : folder["id"].string();
    Value file = draft_file(session, name, read_type(entry, name), parent, read_id(tx.world(), entry["id"]));
    if (entry["files"] && !is_folder(file)) entry["files"].key().fail("only a folder holds files");
    if (entry["description"]) file = file.with("description", entry["description"].text());
    if (entry["trashed"].boolean_or(false)) file = file.with("explicitlyTrashed", true);
    if (entry["opened_with_app"].boolean_or(false)) {
      file = file.with("app_users", Value::list({account_of(tx.world(), agent_handle).email}));
    }
    for (const Node& person : entry["starred_by"].one_or_more()) {
      file = file.with("starred_by", file["starred_by"].appended(read_account(tx.world(), person).email));
    }
    seed_sharing(session, file, entry["share"]);
    try {
      file = save(session, with_seeded_content(session, file, entry));
    } catch (const Refusal& refusal) {
      entry.key().fail(refusal.detail);
    }
    seed_comments(tx, file, entry["comments"]);
    seed_files(session, file, entry["files"]);
  }
}

}  // namespace

void seed(Transaction& tx, const Node& section) {
  section.allow_keys({"files"});
  seed_files({tx, account_of(tx.world(), agent_handle), tx.now()}, {}, section["files"]);
}

}  // namespace sandlot::google::drive
