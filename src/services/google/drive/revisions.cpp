#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/drive/endpoints.hpp"
#include "services/google/drive/render.hpp"
#include "services/google/drive/store.hpp"

namespace sandlot::google::drive {
namespace {

using namespace rest::input;

Value open_history(const Context& context, Use use) {
  const Value file = open_file(context, use, Role::writer).file;
  if (file["headRevisionId"].is_null())
    throw forbidden("The file does not support revisions.", "revisionsNotSupported");
  return file;
}

Value find_revision(const Context& context, const Value& file) {
  const Value& asked = context.args["revisionId"];
  Value revision =
      context.tx.find(revisions(), key_below(file, (asked == "head" ? file["headRevisionId"] : asked).text()));
  if (!revision.is_null()) return revision;
  throw at(not_found(fmt::format("Revision not found: {}.", abbreviate(asked.text(), 200))), "revisionId");
}

Value render(const Session& session, const Value& revision) {
  std::vector<Member> members{{"kind", "drive#revision"},
                              {"published", false},
                              {"lastModifyingUser", render_user(session, revision["modified_by"].text())},
                              {"size", only_if(is_blob(revision), revision["size"].number_text())}};
  copy_members(members, revision, {"id", "mimeType", "modifiedTime", "keepForever", "md5Checksum", "originalFilename"});
  return Value::object(std::move(members));
}

Reply list_revisions(Context& context) {
  const Session session = session_of(context);
  const Value file = open_history(context, Use::see);
  const Value page = page_by_id(context, "drive#revisionList", "revisions",
                                records_under(session.world().records(revisions()), key_below(file)),
                                strict_page_size(context, "pageSize", 200, 1000));
  std::vector<Value> shown;
  for (const Value& revision : page["revisions"].items()) shown.push_back(render(session, revision));
  return page.with("revisions", Value::list(std::move(shown)));
}

Reply get(Context& context) {
  const bool downloads = context.args["alt"] == "media";
  const Value file = open_history(context, downloads ? Use::read : Use::see);
  const Value revision = find_revision(context, file);
  if (!downloads) return render(session_of(context), revision);
  if (!is_blob(file)) throw unsupported("the content of a document's or a spreadsheet's revisions");
  return download(context, file["name"].text(),
                  {revision["mimeType"].string(), bytes_of(context.tx.world(), file, revision["id"].text())});
}

Reply update(Context& context) {
  const Value file = open_history(context, Use::change);
  Value revision = find_revision(context, file);
  if (const Value& keep = context.args["keepForever"]; keep.is_bool() && is_blob(file)) {
    revision = context.tx.put(revisions(), key_below(file, revision["id"].text()), revision.with("keepForever", keep));
  }
  return render(session_of(context), revision);
}

Reply remove(Context& context) {
  const Value file = open_history(context, Use::change);
  const Value revision = find_revision(context, file);
  if (!is_blob(file)) throw failure(400, "revisionDeletionNotSupported", "The revision cannot be deleted.");
  if (records_under(context.tx.world().records(revisions()), key_below(file)).size() == 1) {
    throw failure(400, "cannotDeleteOnlyRevision", "The last remaining revision of a file cannot be deleted.");
  }
  if (revision["id"] == file["headRevisionId"]) throw unsupported("the deletion of a file's newest revision");
  const std::string key = key_below(file, revision["id"].text());
  context.tx.erase(revisions(), key);
  context.tx.erase(contents(), key);
  return rest::no_content();
}

}  // namespace

Endpoints revision_endpoints() {
  return {
      {.name = "drive.revisions.list",
       .route = "GET /drive/v3/files/{fileId}/revisions",
       .summary = "Lists a file's revisions, from the oldest.",
       .query = {integer("pageSize"), text("pageToken")},
       .handle = list_revisions},
      {.name = "drive.revisions.get",
       .route = "GET /drive/v3/files/{fileId}/revisions/{revisionId}",
       .summary = "Gets a revision's metadata, or with alt=media its bytes.",
       .query = {flag("acknowledgeAbuse")},
       .gaps = "No content for documents and spreadsheets",
       .handle = get},
      {.name = "drive.revisions.update",
       .route = "PATCH /drive/v3/files/{fileId}/revisions/{revisionId}",
       .summary = "Marks a revision to be kept.",
       .body = {flag("keepForever").nullable(), text("modifiedTime").unsupported(), flag("published").unsupported(),
                flag("publishAuto").unsupported(), flag("publishedOutsideDomain").unsupported()},
       .gaps = "No publishing",
       .handle = update},
      {.name = "drive.revisions.delete",
       .route = "DELETE /drive/v3/files/{fileId}/revisions/{revisionId}",
       .summary = "Deletes an earlier revision of an uploaded file.",
       .gaps = "Not the newest",
       .handle = remove},
  };
}

}  // namespace sandlot::google::drive
