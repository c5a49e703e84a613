#include "services/google/drive/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <set>
#include <utility>
#include <vector>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/md5.hpp"
#include "base/text.hpp"
#include "base/utf16.hpp"
#include "services/common/file_content.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/drive/audience.hpp"
#include "services/google/editors/content.hpp"
#include "services/google/gmail/mime/charsets.hpp"

namespace sandlot::google::drive {
namespace {

constexpr std::size_t max_depth = 100;

/// The clock stands still between calls, so this tells which of two things came later.
std::int64_t next_order(const Session& session) { return session.tx.next("google.drive_order"); }

void add_line(std::string& text, std::string_view line) {
  if (!line.empty()) text.append("\n").append(line);
}

std::string all_text_of(const Value& file) {
  std::string text = file["name"].string();
  if (file["originalFilename"] != file["name"]) add_line(text, file["originalFilename"].text());
  add_line(text, file["description"].text());
  for (const std::string_view name : {"properties", "appProperties"}) {
    for (const auto& [key, value] : file[name].members()) add_line(text, key.string() + ": " + value.string());
  }
  add_line(text, file["indexable_text"].text());
  add_line(text, file["text"].text());
  return text;
}

/// With what markup or an encoding other than UTF-8 would keep from a check.
std::string text_of(std::string_view type, std::string_view bytes, const Value& packed) {
  std::string text = readable_text(packed);
  const bool has_mark = utf16::has_mark(bytes);
  if (!packed["content"].is_string() && !has_mark && type.starts_with("text/")) {
    // Without its NULs, Latin text in unmarked UTF-16 reads as it does in Latin-1.
    std::string narrow = mime::to_utf8(bytes, "");
    std::erase(narrow, '\0');
    add_line(text, readable_runs(narrow));
  }
  if (type == "text/html") add_line(text, html_to_text(text));
  return text;
}

Value with_revision(const Session& session, const Value& file, std::string_view id, const Value& keep_forever) {
  std::vector<Member> revision{{"id", id},
                               {"fileId", file["id"]},
                               {"file_name", file["name"]},
                               {"modifiedTime", format_millis(session.now)},
                               {"modified_by", session.me.email},
                               {"keepForever", keep_forever},
                               {"all_text", file["text"]}};
  copy_members(revision, file, {"mimeType", "md5Checksum", "originalFilename", "size"});
  session.tx.put(revisions(), key_below(file, id), compact(std::move(revision)), Authorship::echoed);
  return file.with("headRevisionId", id);
}

Value with_readable_fields(const World& world, const Value& file) {
  const Value folder = parent_of(world, file);
  std::size_t depth = 0;
  for (Value above = folder; !above.is_null(); above = parent_of(world, above)) ++depth;
  if (depth + (is_folder(file) ? 1 : 0) > max_depth) {
    throw forbidden("Your My Drive can't contain more than 100 levels of folders.",
                    "myDriveHierarchyDepthLimitExceeded");
  }
  const bool is_below_trash = folder["trashed"].is_true() && folder["owner"] == file["owner"];
  // A file that is merely named "a/b" must not pass for one in the folder "a".
  const std::string above = folder.is_null() ? "" : folder["path"].string() + "/";
  return file.with(audience_fields(world, file))
      .with(Value::object({{"trashed", file["explicitlyTrashed"].is_true() || is_below_trash},
                           {"folder_name", folder["name"].text()},
                           {"path", above + replace_all(file["name"].text(), "/", "%2F")}}));
}

/// For those who have the file in their lists, or had.
void log_change(const Session& session, const Value& before, const Value& after) {
  if (session.actor == nullptr) return;
  std::set<std::string> people;
  for (const Value* file : {&before, &after}) {
    if (file->is_null()) continue;
    people.insert((*file)["owner"].string());
    for (const Value& email : (*file)["shared_with"].items()) people.insert(email.string());
    for (const Member& view : (*file)["viewed_times"].members()) {
      if ((*file)["readers"].contains(view.key)) people.insert(view.key.string());
    }
  }
  const Value& last = after.is_null() ? before : after;
  const Value change = Value::object({{"fileId", last["id"]},
                                      {"app_users", last["app_users"]},
                                      {"number", next_order(session)},
                                      {"time", format_millis(session.now)}});
  for (const std::string& email : people) {
    session.tx.put(changes(), fmt::format("{} {}", email, last["id"].text()), change.with("email", email));
  }
}

Value write(const Session& session, const Value& before, const Value& file, Authorship authorship) {
  const Value after =
      session.tx.put(files(), file["id"], file.with("version", before["version"].integer() + 1), authorship);
  log_change(session, before, after);
  disclose_file(session, before, after);
  if (!is_folder(after)) return after;
  for (const Value& child : children_of(session.world(), after)) {
    const Value fresh = with_readable_fields(session.world(), child);
    if (fresh == child) continue;
    const bool is_trashing = fresh["trashed"] != child["trashed"];
    write(session, child, fresh, is_trashing ? authorship : std::max(authorship, Authorship::echoed));
  }
  return after;
}

void erase_below(Transaction& tx, const Collection& collection, const Value& file) {
  const std::string prefix = key_below(file);
  const Records records = tx.world().records(collection);
  records.ascend(std::string_view(prefix), [&](const Value& key, const Value&) {
    if (!key.text().starts_with(prefix)) return false;
    tx.erase(collection, key.text(), Authorship::echoed);
    return true;
  });
}

/// The addresses that follow "@" or "+".
Value mentions_in(std::string_view text) {
  constexpr std::string_view breaks = " \t\r\n,;:()<>!?\"";
  Value found = Value::list();
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(breaks, start), text.size());
    std::string_view word = text.substr(start, end - start);
    start = end + 1;
    while (word.ends_with('.')) word.remove_suffix(1);
    const bool is_mention = (word.starts_with('@') || word.starts_with('+')) && word.find('@', 2) < word.size() - 1;
    if (!is_mention) continue;
    const Value email = to_lower(word.substr(1));
    if (!found.contains(email)) found = found.appended(email);
  }
  return found;
}

}  // namespace

std::string draw_file_id(Transaction& tx, std::string_view type) {
  return "1" + draw_id(tx, files().name, editors::has_editor(type) ? 43 : 32, alphabet::url_safe);
}

Value draft_file(const Session& session, std::string_view name, std::string_view type, std::string_view parent,
                 std::string_view id) {
  // A scripted person's call stands for what they do by hand, and not through the app.
  const bool is_apps = session.actor != nullptr && (session.actor->graded || !has_scope(*session.actor, "drive"));
  const std::string now = format_millis(session.now);
  const Value file =
      modified(session, Value::object({{"id", id.empty() ? draw_file_id(session.tx, type) : std::string(id)},
                                       {"name", name},
                                       {"mimeType", type},
                                       {"is_folder", type == folder_type},
                                       {"parents", Value::list({parent})},
                                       {"owner", session.me.email},
                                       {"createdTime", now},
                                       {"explicitlyTrashed", false},
                                       {"writersCanShare", true},
                                       {"copyRequiresWriterPermission", false},
                                       {"text", ""},
                                       {"properties", Value::object()},
                                       {"appProperties", Value::object()},
                                       {"starred_by", Value::list()},
                                       {"app_users", is_apps ? Value::list({session.me.email}) : Value::list()},
                                       {"viewed_times", Value::object({{session.me.email, now}})}}));
  return file.with("creation_order", file["modification_order"]);
}

Value modified(const Session& session, const Value& file) {
  const std::string now = format_millis(session.now);
  const Value times = file["modified_times"].is_object() ? file["modified_times"] : Value::object();
  return file.with(Value::object({{"modifiedTime", now},
                                  {"modified_by", session.me.email},
                                  {"modified_times", times.with(session.me.email, now)},
                                  {"modification_order", next_order(session)}}));
}

Value with_bytes(const Session& session, const Value& file, std::string_view bytes, bool keep_forever) {
  const Value packed = pack_bytes(bytes);
  // They sort by age.
  const std::string id = fmt::format("0B{:010}", next_order(session));
  session.tx.put(contents(), key_below(file, id), packed);
  const Value& first_name = file["originalFilename"].is_null() ? file["name"] : file["originalFilename"];
  const Value filled = file.with(Value::object({{"size", bytes.size()},
                                                {"md5Checksum", to_hex(md5(bytes))},
                                                {"sha1Checksum", to_hex(sha1(bytes))},
                                                {"sha256Checksum", to_hex(sha256(bytes))},
                                                {"originalFilename", first_name},
                                                {"text", text_of(file["mimeType"].text(), bytes, packed)}}));
  return with_revision(session, filled, id, keep_forever);
}

Value with_native_content(const Session& session, const Value& file) {
  const Value text = editors::content_text(session.world(), file["id"].text());
  const std::int64_t number = parse_decimal(file["headRevisionId"].text()).value_or(0) + 1;
  return with_revision(session, file.with("text", text).with("size", 1024 + text.text().size()), std::to_string(number),
                       {});
}

std::string bytes_of(const World& world, const Value& file, std::string_view revision_id) {
  return unpack_bytes(world.find(contents(), key_below(file, revision_id)));
}

Value save(const Session& session, const Value& file, Authorship authorship) {
  const Value before = session.tx.find(files(), file["id"].text());
  if (before.is_null()) {
    grant(session, file, grantee(session.world(), "user", file["owner"].text()), Role::owner, Authorship::derived);
  }
  const std::string text = all_text_of(file);
  const Value described = file["all_text"].text() == text && !before.is_null() ? file : file.with("all_text", text);
  return write(session, before, with_readable_fields(session.world(), described), authorship);
}

void erase_file(const Session& session, const Value& file) {
  for (const Value& child : children_of(session.world(), file)) {
    if (child["owner"] == file["owner"]) {
      erase_file(session, child);
    } else {
      save(session, child.with("parents", Value::list()), Authorship::echoed);
    }
  }
  for (const Collection* part : {&permissions(), &comments(), &deleted_comments(), &revisions(), &contents()}) {
    erase_below(session.tx, *part, file);
  }
  editors::erase_content(session.tx, file["id"].text());
  session.tx.erase(files(), file["id"].text());
  log_change(session, file, {});
}

void grant(const Session& session, const Value& file, const Value& permission, Role role, Authorship authorship) {
  const Value given = Value::object({{"fileId", file["id"]},
                                     {"file_name", file["name"]},
                                     {"role", name_of(role)},
                                     {"granted_by", session.me.email},
                                     {"granted_at", format_millis(session.now)}});
  session.tx.put(permissions(), key_below(file, permission["id"].text()), permission.with(given), authorship);
}

std::string comment_key(const Value& comment) {
  const std::string above = comment["is_reply"].is_true() ? comment["commentId"].string() + "/" : "";
  return fmt::format("{}/{}{}", comment["fileId"].text(), above, comment["id"].text());
}

Value save_comment(const Session& session, const Value& file, const Value& comment) {
  const std::string now = format_millis(session.now);
  const bool is_reply = comment["commentId"].is_string();
  Value record = comment;
  if (comment["id"].is_null()) {
    record = compact({{"id", fmt::format("AAAB{:07}", session.tx.next(comments().name))},
                      {"fileId", file["id"]},
                      {"author", session.me.email},
                      {"createdTime", now},
                      {"is_reply", is_reply},
                      {"resolved", only_if(!is_reply, false)}})
                 .with(comment);
  }
  std::string text = comment["content"].string();
  add_line(text, comment["quotedFileContent"]["value"].text());
  add_line(text, comment["anchor"].text());
  record = record.with(Value::object({{"modifiedTime", now},
                                      {"file_name", file["name"]},
                                      {"all_text", text},
                                      {"mentionedEmailAddresses", mentions_in(comment["content"].text())}}));
  record = session.tx.put(comments(), comment_key(record), record);
  if (record["all_text"] != comment["all_text"]) disclose_comment(session, file, text);
  if (is_reply) {
    const Value thread = session.tx.find(comments(), key_below(file, comment["commentId"].text()));
    const bool acts = comment["id"].is_null() && comment["action"].is_string();
    const Value resolved = acts ? Value(comment["action"] == "resolve") : thread["resolved"];
    session.tx.put(comments(), comment_key(thread), thread.with("modifiedTime", now).with("resolved", resolved),
                   resolved == thread["resolved"] ? Authorship::derived : Authorship::direct);
  }
  return record;
}

}  // namespace sandlot::google::drive
