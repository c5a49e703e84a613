#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/drive/endpoints.hpp"
#include "services/google/drive/order.hpp"
#include "services/google/drive/query.hpp"
#include "services/google/drive/render.hpp"
#include "services/google/editors/content.hpp"
#include "services/google/frame/masks.hpp"
#include "services/google/frame/uploads.hpp"
#include "value/json.hpp"

namespace sandlot::google::drive {
namespace {

using namespace rest::input;

/// Whether the call's `fields` select any of a sample of the reply. No default mask has what this is asked for.
bool asks_for(const Context& context, std::string_view schema, std::string_view sample) {
  const std::string_view fields = context.args["fields"].text();
  return !fields.empty() && select(*parse_json(sample), parse_mask(fields, "drive", schema)).size() > 0;
}

/// The "user" corpus: what the caller owns, has opened, or was given by name.
bool is_in_own_lists(const Session& session, const Value& file) {
  const Value me = session.me.email;
  return file["owner"] == me || file["shared_with"].contains(me) ||
         (!file["viewed_times"][me.text()].is_null() && file["readers"].contains(me));
}

bool is_found_in_domain(const Session& session, const Value& file) {
  return file["domains"].size() > 0 && std::ranges::any_of(grants_on(session.world(), file), [&](const Grant& grant) {
           const Value& permission = grant.permission;
           return permission["type"] == "domain" && permission["allowFileDiscovery"].is_true() &&
                  applies_to(permission, session.me.email);
         });
}

void check_sources(const Context& context) {
  const Value& args = context.args;
  if ((args["includeItemsFromAllDrives"].is_true() || args["includeTeamDriveItems"].is_true()) &&
      !args["supportsAllDrives"].is_true() && !args["supportsTeamDrives"].is_true()) {
    throw forbidden("The supportsAllDrives parameter was not set to true.", "supportsTeamDrivesRequired");
  }
  if (args["spaces"].contains("appDataFolder")) throw unsupported("Drive's folder for application data");
  refuse_shared_drive(context);
}

/// It matches only what the caller can see, in the corpus that the call names.
Query read_query(const Context& context, const Session& session) {
  const Value& args = context.args;
  Query query = parse_query(session, args["q"].text());
  if (query.has_full_text && !trim(args["orderBy"].text()).empty()) {
    throw at(forbidden("Sorting is not supported for queries with fullText terms. Results are always in descending "
                       "relevance order."),
             "orderBy");
  }
  const Value& corpus = args["corpora"].is_null() ? args["corpus"] : args["corpora"];
  if (corpus == "drive") {
    throw forbidden("The driveId parameter must be specified if and only if corpora is set to drive.",
                    "teamDriveIdRequiresTeamDriveCorpora");
  }
  const bool adds_domain = corpus.is_null() && query.has_visibility;
  Test is_searched = [&session, &corpus, adds_domain, folders = query.folders](const Value& file) {
    if (corpus == "domain") return is_found_in_domain(session, file);
    return is_in_own_lists(session, file) || std::ranges::find(folders, parent_id(file)) != folders.end() ||
           (adds_domain && is_found_in_domain(session, file));
  };
  Test is_visible = [&session, me = Value(session.me.email)](const Value& file) {
    return file["readers"].contains(me) && in_scope(session, file, Use::see);
  };
  query.matches = all_of({std::move(is_visible), std::move(is_searched), std::move(query.matches)});
  return query;
}

Reply list_files(Context& context) {
  check_sources(context);
  const Session session = session_of(context);
  const std::size_t size = strict_page_size(context, "pageSize", 100, 1000);
  const FilePage page = read_files(session, read_query(context, session), context.args["orderBy"].text(),
                                   page_position(context, "drive#fileList"), size);
  std::vector<Value> shown;
  shown.reserve(page.files.size());
  const bool with_permissions = asks_for(context, "FileList", R"({"files": {"permissions": [], "permissionIds": []}})");
  for (const Value& file : page.files) shown.push_back(render_file(session, file, with_permissions));
  return Value::object({{"kind", "drive#fileList"},
                        {"nextPageToken", page_token("drive#fileList", page.next)},
                        {"incompleteSearch", false},
                        {"files", Value::list(std::move(shown))}});
}

std::string next_change_token(const Session& session) {
  const Page last = sandlot::read_page(
      session.world().index(changes(), "order"),
      {.keys = KeyRange::starting_with(session.me.email + " "), .limit = 1, .order = PageQuery::Order::descending});
  return std::to_string((last.records.empty() ? 0 : last.records.front()["number"].integer()) + 1);
}

Reply start_page_token(Context& context) {
  refuse_shared_drive(context);
  return Value::object({{"kind", "drive#startPageToken"}, {"startPageToken", next_change_token(session_of(context))}});
}

bool is_in_my_drive(const Session& session, Value file) {
  for (Value above = file; !above.is_null(); above = parent_of(session.world(), above)) file = above;
  return parent_id(file) == root_id(session.me.email);
}

/// Null for one that the call leaves out.
Value render_change(const Session& session, const Value& args, const Value& change, bool with_permissions) {
  const Value file = session.world().find(files(), change["fileId"].text());
  const bool is_removed = file.is_null() || !is_in_own_lists(session, file);
  const bool is_shown =
      !is_removed || (args["includeCorpusRemovals"].is_true() && file["readers"].contains(session.me.email));
  if (is_removed && args["includeRemoved"] == false) return {};
  if (!in_scope(session, file.is_null() ? change : file, Use::see)) return {};
  if (!is_removed && args["restrictToMyDrive"].is_true() && !is_in_my_drive(session, file)) return {};
  return Value::object({{"kind", "drive#change"},
                        {"changeType", "file"},
                        {"type", "file"},
                        {"time", change["time"]},
                        {"removed", is_removed},
                        {"fileId", change["fileId"]},
                        {"file", is_shown ? render_file(session, file, with_permissions) : Value()}});
}

Reply list_changes(Context& context) {
  check_sources(context);
  const Session session = session_of(context);
  const auto from = parse_decimal(context.args["pageToken"].text());
  if (from.value_or(0) < 1) throw invalid("Invalid Value", "pageToken");
  const std::size_t size = strict_page_size(context, "pageSize", 100, 1000);
  KeyRange keys = KeyRange::starting_with(session.me.email + " ");
  keys.low += fmt::format("{:012}", std::min<std::int64_t>(*from, 999'999'999'999));
  std::vector<Value> shown;
  Value next;
  const bool with_permissions =
      asks_for(context, "ChangeList", R"({"changes": {"file": {"permissions": [], "permissionIds": []}}})");
  session.world()
      .index(changes(), "order")
      .ascend(std::string_view(keys.low), [&](const Value& key, const Value& change) {
        if (key.text() > keys.high) return false;
        if (shown.size() == size) {
          next = change["number"].number_text();
          return false;
        }
        if (Value each = render_change(session, context.args, change, with_permissions); !each.is_null())
          shown.push_back(std::move(each));
        return true;
      });
  return Value::object({{"kind", "drive#changeList"},
                        {"nextPageToken", next},
                        {"newStartPageToken", only_if(next.is_null(), next_change_token(session))},
                        {"changes", Value::list(std::move(shown))}});
}

Value storage_quota(const Session& session) {
  std::int64_t used = 0;
  std::int64_t in_trash = 0;
  for (const Value& file : records_under(session.world().records(files()))) {
    if (file["owner"].text() != session.me.email) continue;
    used += file["size"].integer();
    if (file["trashed"].is_true()) in_trash += file["size"].integer();
  }
  return Value::object({{"limit", std::to_string(std::int64_t{30} << 30U)},
                        {"usage", std::to_string(used)},
                        {"usageInDrive", std::to_string(used)},
                        {"usageInDriveTrash", std::to_string(in_trash)}});
}

Reply about(Context& context) {
  const Session session = session_of(context);
  // Most calls ask only who the user is, and need no sum of every file.
  const bool with_quota = asks_for(context, "About", R"({"storageQuota": []})");
  std::vector<Member> exports;
  std::vector<Member> imports;
  for (const std::string_view type : {editors::document_type, editors::spreadsheet_type}) {
    const Value formats = export_formats(type);
    exports.push_back({type, formats});
    for (const Value& format : formats.items()) imports.push_back({format, Value::list({type})});
  }
  return Value::object({{"kind", "drive#about"},
                        {"user", render_user(session, session.me.email)},
                        {"storageQuota", with_quota ? storage_quota(session) : Value()},
                        {"importFormats", Value::object(std::move(imports))},
                        {"exportFormats", Value::object(std::move(exports))},
                        {"maxUploadSize", std::to_string(max_upload_bytes)},
                        {"appInstalled", false},
                        {"canCreateDrives", false},
                        {"canCreateTeamDrives", false}});
}

Reply list_drives(Context& context) {
  return page_by_id(context, "drive#driveList", "drives", {}, strict_page_size(context, "pageSize", 10, 100));
}

}  // namespace

Endpoints listing_endpoints() {
  const rest::Input spaces = texts("spaces").one_of("drive appDataFolder");
  return {
      {.name = "drive.files.list",
       .route = "GET /drive/v3/files",
       .summary = "Lists or searches files, those in the trash too.",
       .query = file_query(
           {text("q").about("Such as: name contains 'plan' and 'FOLDER_ID' in parents and trashed = false"),
            text("orderBy").about("Such as: folder,modifiedTime desc,name"), integer("pageSize"), text("pageToken"),
            text("corpora").one_of("user domain drive allDrives"), text("corpus").one_of("user domain"), spaces,
            text("driveId"), text("teamDriveId"), flag("includeItemsFromAllDrives"), flag("includeTeamDriveItems")}),
       .gaps = "No labels or application data; a search of the full text is ordered by time, not relevance",
       .handle = list_files},
      {.name = "drive.changes.getStartPageToken",
       .route = "GET /drive/v3/changes/startPageToken",
       .summary = "Gets the token from which changes.list shows what changes next.",
       .query = drive_query({text("driveId"), text("teamDriveId")}),
       .handle = start_page_token},
      {.name = "drive.changes.list",
       .route = "GET /drive/v3/changes",
       .summary = "Lists the files that have changed since a token, each once.",
       .query = file_query({text("pageToken").required(), integer("pageSize"), flag("includeRemoved"),
                            flag("includeCorpusRemovals"), flag("restrictToMyDrive"), spaces, text("driveId"),
                            text("teamDriveId"), flag("includeItemsFromAllDrives"), flag("includeTeamDriveItems")}),
       .handle = list_changes},
      {.name = "drive.about.get",
       .route = "GET /drive/v3/about",
       .summary = "Tells who the caller is and how much they store.",
       .handle = about},
      {.name = "drive.drives.list",
       .route = "GET /drive/v3/drives",
       .summary = "Lists shared drives.",
       .query = {integer("pageSize"), text("pageToken"), text("q").unsupported(),
                 flag("useDomainAdminAccess").unsupported()},
       .gaps = "A world has no shared drives, so the list is empty",
       .handle = list_drives},
  };
}

}  // namespace sandlot::google::drive
