#include "services/google/drive/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/google/core/records.hpp"
#include "services/google/drive/order.hpp"

namespace sandlot::google::drive {
namespace {

using expr::Shape;

std::string by_parent(const Value& file) {
  return parent_id(file).empty() ? "" : fmt::format("{}/{:012}", parent_id(file), file["creation_order"].integer());
}

std::string by_trash(const Value& file) {
  return file["trashed"].is_true() ? fmt::format("{} {}", file["owner"].text(), file["id"].text()) : "";
}

std::vector<Index> file_indexes() {
  std::vector<Index> indexes = order_indexes();
  indexes.push_back({"parent", by_parent});
  indexes.push_back({"trash", by_trash});
  return indexes;
}

std::string by_order(const Value& change) {
  return fmt::format("{} {:012}", change["email"].text(), change["number"].integer());
}

}  // namespace

const Collection& files() {
  static const Collection collection{
      .name = "google.files",
      .fields = declare(
          {{Shape::string(),
            "id name mimeType description originalFilename folderColorRgb headRevisionId md5Checksum sha1Checksum "
            "sha256Checksum folder_name path text indexable_text all_text copied_from target_id"},
           {Shape::timestamp(), "createdTime modifiedTime"},
           {Shape::integer(), "size version creation_order modification_order"},
           {Shape::boolean(),
            "trashed explicitlyTrashed writersCanShare copyRequiresWriterPermission is_folder is_public is_external "
            "anyone_can_write"},
           {email_shape(), "owner modified_by"},
           {Shape::list(email_shape()), "readers writers shared_with starred_by app_users"},
           {Shape::list(Shape::string()), "parents domains writer_domains"},
           {Shape::map(Shape::string()), "properties appProperties"},
           {Shape::map(Shape::timestamp()), "viewed_times modified_times"}}),
      .indexes = file_indexes(),
      .headline = {"path", "owner"}};
  return collection;
}

const Collection& permissions() {
  static const Collection collection{.name = "google.permissions",
                                     .fields = declare({{Shape::string(), "id fileId domain file_name"},
                                                        {Shape::string("type of Drive permission"), "type"},
                                                        {Shape::string("Drive role"), "role"},
                                                        {email_shape(), "emailAddress granted_by"},
                                                        {Shape::timestamp(), "expirationTime granted_at"},
                                                        {Shape::boolean(), "allowFileDiscovery is_external"}}),
                                     .headline = {"file_name", "role", "type", "emailAddress"}};
  return collection;
}

const Collection& comments() {
  static const Collection collection{
      .name = "google.comments",
      .fields = declare({{Shape::string(), "id fileId commentId content anchor action file_name all_text"},
                         {Shape::map(Shape::string()), "quotedFileContent"},
                         {Shape::timestamp(), "createdTime modifiedTime"},
                         {email_shape(), "author"},
                         {Shape::list(email_shape()), "mentionedEmailAddresses"},
                         {Shape::boolean(), "resolved is_reply"}}),
      .headline = {"file_name", "author", "content"}};
  return collection;
}

const Collection& revisions() {
  static const Collection collection{
      .name = "google.revisions",
      .fields = declare({{Shape::string(), "id fileId mimeType md5Checksum originalFilename file_name all_text"},
                         {Shape::timestamp(), "modifiedTime"},
                         {Shape::integer(), "size"},
                         {email_shape(), "modified_by"},
                         {Shape::boolean(), "keepForever"}}),
      .headline = {"file_name", "id"}};
  return collection;
}

const Collection& contents() {
  static const Collection collection{.name = "google.drive_contents", .hidden = true};
  return collection;
}

const Collection& deleted_comments() {
  static const Collection collection{.name = "google.drive_deleted_comments", .hidden = true};
  return collection;
}

const Collection& changes() {
  static const Collection collection{.name = "google.drive_changes", .indexes = {{"order", by_order}}, .hidden = true};
  return collection;
}

const Collection& spare_ids() {
  static const Collection collection{.name = "google.drive_spare_ids", .hidden = true};
  return collection;
}

std::string key_below(const Value& file, std::string_view id) { return fmt::format("{}/{}", file["id"].text(), id); }

std::string_view type_for_name(std::string_view name) {
  static constexpr auto types = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{".txt", "text/plain"},
       {".md", "text/markdown"},
       {".csv", "text/csv"},
       {".tsv", "text/tab-separated-values"},
       {".html", "text/html"},
       {".xml", "text/xml"},
       {".json", "application/json"},
       {".pdf", "application/pdf"},
       {".zip", "application/zip"},
       {".png", "image/png"},
       {".jpg", "image/jpeg"},
       {".jpeg", "image/jpeg"},
       {".gif", "image/gif"},
       {".svg", "image/svg+xml"},
       {".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
       {".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
       {".pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"}});
  const std::string lower = to_lower(name);
  const auto* found = std::ranges::find_if(types, [&](const auto& each) { return lower.ends_with(each.first); });
  return found != types.end() ? found->second : "application/octet-stream";
}

std::string root_id(std::string_view email) {
  return fmt::format("0A{}Uk9PVA", to_base64url(sha256(email)).substr(0, 11));
}

Value root_folder(const World& world, std::string_view email) {
  const std::string start = format_millis(world.blueprint().start);
  return Value::object({{"id", root_id(email)},
                        {"name", "My Drive"},
                        {"mimeType", folder_type},
                        {"owner", email},
                        {"createdTime", start},
                        {"modifiedTime", start},
                        {"version", 1},
                        {"is_root", true}});
}

std::string_view parent_id(const Value& file) {
  return file["parents"].items().empty() ? std::string_view() : file["parents"].items().front().text();
}

Value parent_of(const World& world, const Value& file) { return world.find(files(), parent_id(file)); }

std::vector<Value> children_of(const World& world, const Value& folder) {
  return records_under(world.index(files(), "parent"), key_below(folder));
}

}  // namespace sandlot::google::drive
