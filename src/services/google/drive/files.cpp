#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/drive/endpoints.hpp"
#include "services/google/drive/metadata.hpp"
#include "services/google/drive/render.hpp"
#include "services/google/drive/store.hpp"
#include "services/google/editors/content.hpp"
#include "services/google/frame/multipart.hpp"

namespace sandlot::google::drive {
namespace {

using namespace rest::input;

constexpr std::size_t max_export_bytes = std::size_t{10} << 20U;

Refusal too_many_parents() { return forbidden("Increasing the number of parents is not allowed.", "cannotAddParent"); }

Refusal no_conversion() { return failure(400, "badRequest", "The requested conversion is not supported."); }

/// The id of a folder that the caller may put files into.
std::string destination(const Session& session, std::string_view id) {
  const Opened folder = open_file(session, id, Use::see);
  if (!is_folder(folder.file)) throw forbidden("The specified parent is not a folder.", "parentNotAFolder");
  if (folder.role < Role::writer) {
    throw forbidden("Insufficient permissions for the specified parent.", "insufficientParentPermissions");
  }
  return folder.file["id"].string();
}

std::string asked_parent(const Session& session, const Value& parents, std::string_view otherwise) {
  if (parents.is_null() || parents == Value::list()) return destination(session, otherwise);
  if (parents.is_list() && parents.size() > 1) throw too_many_parents();
  const Value& id = parents.is_list() ? parents.items().front() : parents;
  if (!id.is_string()) throw invalid("Invalid value at 'parents' (string)");
  return destination(session, id.text());
}

/// Empty if the call leaves it to Drive.
std::string_view claim_id(Context& context, std::string_view type) {
  const std::string_view id = context.args["id"].text();
  if (id.empty()) return id;
  if (!context.tx.find(files(), id).is_null()) {
    throw failure(409, "duplicate", "A file already exists with the provided ID.");
  }
  if (context.tx.find(spare_ids(), id).is_null()) throw invalid("The provided file ID is not usable.", "fileId");
  if (editors::has_editor(type)) throw forbidden("Generated IDs are not supported for Docs Editors formats.");
  context.tx.erase(spare_ids(), id);
  return id;
}

/// The body's `mimeType`, or else the upload's if that says anything.
std::string asked_type(const Context& context, const std::optional<Media>& media) {
  std::string type = bare_type(context.args["mimeType"].text());
  if (!type.empty() && type.find('/') == std::string::npos) {
    throw failure(400, "invalidContentType", "Invalid MIME type provided for the uploaded content.");
  }
  if (!type.empty() || !media || media->type == "application/octet-stream") return type;
  return is_googles_type(media->type) ? "" : media->type;
}

/// Gives a file the media as its content, converted if the file is an editor's.
Value with_content(const Context& context, const Session& session, const Value& file, std::optional<Media> media) {
  const std::string_view type = file["mimeType"].text();
  if (is_blob(file)) {
    return with_bytes(session, file, media ? std::string_view(media->bytes) : "",
                      context.args["keepRevisionForever"].is_true());
  }
  if (editors::has_editor(type)) {
    if (media && (media->type.empty() || media->type == "application/octet-stream")) {
      media->type = type_for_name(file["name"].text());
    }
    editors::import_content(session.tx, file["id"].text(), type, media);
    return with_native_content(session, file);
  }
  if (!media || media->bytes.empty()) return file;
  throw is_native(file) ? unsupported(fmt::format("conversion to {}", type)) : no_conversion();
}

/// Applies the body to a new file.
Value described(const Session& session, const Value& draft, const Value& args) {
  refuse_output_fields(args);
  Value file = with_own_marks(session, with_settings(with_description(draft, args), args), args);
  if (const auto created = time_argument(args, "createdTime")) file = file.with("createdTime", format_millis(*created));
  return with_modified_time(session, file, args);
}

Reply create(Context& context) {
  const Session session = session_of(context);
  const Value& args = context.args;
  const std::optional<Media> media = uploaded(context);
  std::string type = asked_type(context, media);
  if (type.empty()) type = type_for_name(args["name"].text());
  const std::string parent = asked_parent(session, args["parents"], "root");
  Value file =
      draft_file(session, type == folder_type ? "New Folder" : "Untitled", type, parent, claim_id(context, type));
  // The scopes for application data and photos let the call in, and reach no folder.
  require(session, {file, Role::owner}, Use::change, Role::owner);
  if (is_shortcut(file)) {
    const Value& target_id = args["shortcutDetails"]["targetId"];
    if (!target_id.is_string()) throw failure(400, "required", "Required field: shortcutDetails.targetId");
    const Value target = open_file(session, target_id.text(), Use::see).file;
    if (is_shortcut(target)) throw failure(400, "shortcutTargetInvalid", "The specified file is not a valid target.");
    file = file.with("target_id", target["id"]).with("name", target["name"]);
  }
  return render_file(session, save(session, with_content(context, session, described(session, file, args), media)));
}

Reply copy(Context& context) {
  const Session session = session_of(context);
  const Opened opened = open_file(context, Use::read);
  const Value& source = opened.file;
  if (is_folder(source) || !can_download(opened)) {
    throw forbidden("This file cannot be copied by the user.", "cannotCopyFile");
  }
  std::string type = asked_type(context, {});
  if (type.empty()) type = source["mimeType"].text();
  if (type != source["mimeType"].text() && (!is_blob(source) || type == folder_type || type == shortcut_type)) {
    throw no_conversion();
  }
  const auto folder = find_file(session, parent_id(source));
  const bool stays = folder && folder->role >= Role::writer;
  const std::string parent = asked_parent(session, context.args["parents"], stays ? parent_id(source) : "root");
  std::vector<Member> kept{{"copied_from", source["id"]}};
  copy_members(kept, source, {"description", "properties", "appProperties", "indexable_text", "target_id"});
  const Value draft = draft_file(session, "Copy of " + source["name"].string(), type, parent, claim_id(context, type));
  Value file = described(session, draft.with(compact(std::move(kept))), context.args);
  if (is_blob(source)) {
    const std::string bytes = bytes_of(session.world(), source, source["headRevisionId"].text());
    file = with_content(context, session, file, Media{source["mimeType"].string(), bytes});
  } else if (editors::has_editor(type)) {
    editors::copy_content(context.tx, source["id"].text(), file["id"].text());
    file = with_native_content(session, file);
  }
  return render_file(session, save(session, file));
}

Reply get(Context& context) {
  const Session session = session_of(context);
  if (context.args["alt"] != "media") {
    if (context.args["acknowledgeAbuse"].is_true()) {
      throw at(forbidden("The acknowledgeAbuse parameter is only applicable for download requests.",
                         "invalidAbuseAcknowledgment"),
               "acknowledgeAbuse");
    }
    return render_file(session, open_file(context, Use::see).file);
  }
  const Opened opened = open_file(context, Use::read);
  const Value& file = opened.file;
  if (!is_blob(file)) {
    throw at(forbidden("Only files with binary content can be downloaded. Use Export with Docs Editors files.",
                       "fileNotDownloadable"),
             "alt");
  }
  if (!can_download(opened)) throw forbidden("This file cannot be downloaded by the user.", "cannotDownloadFile");
  return download(context, file["name"].text(),
                  {file["mimeType"].string(), bytes_of(session.world(), file, file["headRevisionId"].text())});
}

Reply export_file(Context& context) {
  const Opened opened = open_file(context, Use::read);
  const Value& file = opened.file;
  if (!is_native(file)) throw forbidden("Export only supports Docs Editors files.", "fileNotExportable");
  if (!can_download(opened)) throw forbidden("This file cannot be exported by the user.", "cannotExportFile");
  if (!editors::has_editor(file["mimeType"].text())) throw unsupported("the export of " + file["mimeType"].string());
  const std::string format = context.args["mimeType"].string();
  std::string bytes = editors::export_content(context.tx.world(), file["id"].text(), format);
  if (bytes.size() > max_export_bytes) {
    throw forbidden("This file is too large to be exported.", "exportSizeLimitExceeded");
  }
  // An export comes whole, whatever range was asked for.
  const Context whole{context.tx, context.actor, context.args, {}};
  return download(whole, file["name"].text(), {format, std::move(bytes)});
}

/// The id of the folder that an update leaves the file in.
std::string parent_after(const Session& session, const Value& file, const Value& args) {
  std::string present(parent_id(file));
  const Value& added = args["addParents"];
  if (added.size() > 1) throw too_many_parents();
  bool leaves = false;
  for (const Value& id : args["removeParents"].items()) {
    leaves = leaves || id == present || open_file(session, id.text(), Use::see).file["id"] == present;
  }
  // What is taken out of the trash cannot stay in a folder that is still there.
  leaves = leaves || (args["trashed"] == false && file["trashed"].is_true() &&
                      parent_of(session.world(), file)["trashed"].is_true());
  if (added.size() == 0) return leaves ? root_id(file["owner"].text()) : present;
  if (added.items().front() == present) return present;
  std::string target = destination(session, added.items().front().text());
  const World& world = session.world();
  for (Value above = world.find(files(), target); !above.is_null(); above = parent_of(world, above)) {
    if (above["id"] == file["id"]) throw failure(400, "badRequest", "A folder cannot be moved into itself.");
  }
  return target;
}

void refuse_fixed_fields(const Value& args) {
  if (!args["parents"].is_null()) {
    throw forbidden(
        "The parents field is not directly writable in update requests. Use the addParents and removeParents "
        "parameters instead.",
        "fieldNotWritable");
  }
  if (!args["id"].is_null() || !args["createdTime"].is_null() || !args["shortcutDetails"].is_null()) {
    throw not_writable();
  }
  refuse_output_fields(args);
}

Reply update(Context& context) {
  const Session session = session_of(context);
  const Value& args = context.args;
  const Opened opened = open_file(context, Use::describe);
  const Value& before = opened.file;
  refuse_fixed_fields(args);
  if (is_root(before)) throw insufficient_permissions();

  Value file = with_settings(before, args);
  const bool restores = args["trashed"] == false && before["trashed"].is_true();
  if (file != before || restores) require(session, opened, Use::describe, Role::owner);
  if (const std::string parent = parent_after(session, before, args); parent != parent_id(before)) {
    // A move changes who can see it.
    if (!can_share(opened)) throw insufficient_permissions();
    file = file.with("parents", Value::list({parent}));
  }
  const std::optional<Media> media = uploaded(context);
  const Value renamed = with_description(file, args);
  if (renamed != file || media || !args["modifiedTime"].is_null()) {
    require(session, opened, media ? Use::change : Use::describe, Role::writer);
    file = with_modified_time(session, modified(session, renamed), args);
  }
  if (media) {
    const std::string type = asked_type(context, media);
    if (is_blob(file) && is_googles_type(type)) throw no_conversion();
    if (is_blob(file) && !type.empty()) file = file.with("mimeType", type);
    file = with_content(context, session, file, media);
  }
  file = with_own_marks(session, file, args);
  return render_file(session, file == before ? before : save(session, file));
}

Reply remove(Context& context) {
  const Value file = open_file(context, Use::change, Role::owner).file;
  if (is_root(file)) throw insufficient_permissions();
  erase_file(session_of(context), file);
  return rest::no_content();
}

Reply empty_trash(Context& context) {
  refuse_shared_drive(context);
  const Session session = session_of(context);
  for (const Value& listed : records_under(session.world().index(files(), "trash"), session.me.email + " ")) {
    const Value file = context.tx.find(files(), listed["id"].text());
    if (file["trashed"].is_true()) erase_file(session, file);
  }
  return rest::no_content();
}

Reply generate_ids(Context& context) {
  if (context.args["space"] == "appDataFolder") throw unsupported("Drive's folder for application data");
  std::vector<Value> ids(strict_page_size(context, "count", 10, 1000));
  for (Value& id : ids) {
    id = draw_file_id(context.tx, {});
    context.tx.put(spare_ids(), id, true);
  }
  return Value::object({{"kind", "drive#generatedIds"}, {"space", "drive"}, {"ids", Value::list(std::move(ids))}});
}

}  // namespace

Endpoints file_endpoints() {
  // No domain here shares new files by default, and all content is indexed, so those two flags change nothing.
  const rest::Input visibility = flag("ignoreDefaultVisibility");
  const rest::Input indexable = flag("useContentAsIndexableText");
  const rest::Input single = flag("enforceSingleParent");
  const rest::Input keep = flag("keepRevisionForever");
  const rest::Input ocr = text("ocrLanguage").unsupported();
  return {
      {.name = "drive.files.create",
       .route = "POST /drive/v3/files",
       .summary = "Creates a file, a folder or a shortcut, with or without content.",
       .query = file_query({visibility, indexable, single, keep, ocr}),
       .body = metadata_inputs(),
       .gaps = "No application data, thumbnails, content restrictions or limited folders",
       .handle = create},
      {.name = "drive.files.copy",
       .route = "POST /drive/v3/files/{fileId}/copy",
       .summary = "Copies a file, without its permissions and comments.",
       .query = file_query({visibility, single, keep, ocr}),
       .body = metadata_inputs(),
       .handle = copy},
      {.name = "drive.files.get",
       .route = "GET /drive/v3/files/{fileId}",
       .summary = "Gets a file's metadata, or with alt=media its bytes.",
       .query = file_query({flag("acknowledgeAbuse")}),
       .handle = get},
      {.name = "drive.files.export",
       .route = "GET /drive/v3/files/{fileId}/export",
       .summary = "Exports a document or a spreadsheet.",
       .query = {text("mimeType").required().about("Such as text/plain or text/csv")},
       .gaps = "Text formats only",
       .handle = export_file},
      {.name = "drive.files.update",
       .route = "PATCH /drive/v3/files/{fileId}",
       .summary = "Changes a file's metadata or content, moves it, or puts it in the trash.",
       .query = file_query({texts("addParents").identifies("file"), texts("removeParents").identifies("file"),
                            indexable, single, keep, ocr}),
       .body = metadata_inputs(),
       .gaps = "No thumbnails, content restrictions or limited folders",
       .destroys = true,
       .handle = update},
      {.name = "drive.files.delete",
       .route = "DELETE /drive/v3/files/{fileId}",
       .summary = "Deletes a file for good, and not by way of the trash.",
       .query = drive_query({single}),
       .handle = remove},
      {.name = "drive.files.emptyTrash",
       .route = "DELETE /drive/v3/files/trash",
       .summary = "Deletes all of the caller's files that are in the trash.",
       .query = {text("driveId"), single},
       .handle = empty_trash},
      {.name = "drive.files.generateIds",
       .route = "GET /drive/v3/files/generateIds",
       .summary = "Makes ids for files to come, so that a retried upload makes no second file.",
       .query = {integer("count"), text("space").one_of("drive appDataFolder"), text("type").one_of("files shortcuts")},
       .handle = generate_ids},
  };
}

}  // namespace sandlot::google::drive
