#include "services/google/drive/metadata.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "value/plain_text.hpp"

namespace sandlot::google::drive {
namespace {

constexpr std::size_t max_properties = 30;
constexpr std::size_t max_property_bytes = 124;

/// A null clears one.
Value patched_properties(Value properties, const Value& patch) {
  for (const auto& [key, value] : patch.members()) {
    if (value.is_null()) {
      properties = properties.without(key.text());
      continue;
    }
    if (value.is_list() || value.is_object()) {
      throw invalid(fmt::format("Invalid value at 'properties[{}]' (string)", abbreviate(key.text(), 100)));
    }
    const std::string text = plain_text(value);
    if (key.text().size() + text.size() > max_property_bytes) {
      throw forbidden(
          "Properties and app properties are limited to 124 bytes in UTF-8 encoding, counting both the key and the "
          "value.",
          "propertyLengthLimitExceeded");
    }
    properties = properties.with(key.text(), text);
  }
  if (properties.size() > max_properties) {
    throw forbidden("The limit for the number of properties has been exceeded.", "propertyCountLimitExceeded");
  }
  return properties;
}

}  // namespace

std::vector<rest::Input> metadata_inputs() {
  using namespace rest::input;
  std::vector<rest::Input> inputs{text("id").about("One from files.generateIds"),
                                  text("name"),
                                  text("mimeType"),
                                  text("description"),
                                  anything("parents").identifies("file").about("A list of one folder's id"),
                                  flag("starred"),
                                  flag("trashed"),
                                  object("properties"),
                                  object("appProperties"),
                                  object("contentHints"),
                                  object("shortcutDetails"),
                                  text("originalFilename"),
                                  text("folderColorRgb"),
                                  text("createdTime"),
                                  text("modifiedTime"),
                                  text("viewedByMeTime"),
                                  flag("writersCanShare"),
                                  flag("copyRequiresWriterPermission"),
                                  flag("viewersCanCopyContent"),
                                  flag("inheritedPermissionsDisabled").unsupported(),
                                  objects("contentRestrictions").unsupported(),
                                  object("downloadRestrictions").unsupported(),
                                  object("clientEncryptionDetails").unsupported()};
  // Drive's description does not mark these as its own to write, but it refuses them.
  for (const std::string_view name : {"linkShareMetadata", "modifiedByMeTime", "sharedWithMeTime", "trashedTime"}) {
    inputs.push_back(anything(name).about("Not writable"));
  }
  for (rest::Input& input : inputs) input = input.nullable();
  return inputs;
}

void refuse_output_fields(const Value& args) {
  constexpr std::string_view names =
      "capabilities explicitlyTrashed exportLinks fileExtension fullFileExtension hasAugmentedPermissions hasThumbnail "
      "headRevisionId iconLink imageMediaMetadata isAppAuthorized labelInfo lastModifyingUser linkShareMetadata "
      "md5Checksum modifiedByMe modifiedByMeTime ownedByMe owners permissionIds permissions quotaBytesUsed resourceKey "
      "sha1Checksum sha256Checksum shared sharedWithMeTime sharingUser size spaces thumbnailLink thumbnailVersion "
      "trashedTime trashingUser version videoMediaMetadata viewedByMe webContentLink webViewLink";
  for (const auto& [name, value] : args.members()) {
    if (!value.is_null() && is_listed(name.text(), names)) throw not_writable();
  }
}

Value with_description(const Value& file, const Value& args) {
  Value next = file;
  if (!args["name"].text().empty()) next = next.with("name", args["name"]);
  if (const Value* description = args.find("description")) {
    next = description->text().empty() ? next.without("description") : next.with("description", *description);
  }
  if (is_blob(file) && args["originalFilename"].is_string()) {
    next = next.with("originalFilename", args["originalFilename"]);
  }
  for (const std::string_view name : {"properties", "appProperties"}) {
    if (args[name].is_object()) next = next.with(name, patched_properties(file[name], args[name]));
  }
  if (const Value& color = args["folderColorRgb"]; color.is_string() && (is_folder(file) || is_shortcut(file))) {
    const std::string lower = to_lower(color.text());
    if (lower.size() != 7 || lower.front() != '#' || lower.find_first_not_of(alphabet::hex, 1) != std::string::npos) {
      throw invalid("Invalid value at 'folderColorRgb'");
    }
    next = next.with("folderColorRgb", lower);
  }
  const Value& hints = args["contentHints"];
  if (!hints["thumbnail"].is_null()) throw unsupported("thumbnails of Drive's files");
  return hints["indexableText"].is_string() ? next.with("indexable_text", hints["indexableText"]) : next;
}

Value with_settings(const Value& file, const Value& args) {
  std::vector<Member> settings{{"explicitlyTrashed", args["trashed"]}};
  if (args["viewersCanCopyContent"].is_bool()) {
    settings.push_back({"copyRequiresWriterPermission", !args["viewersCanCopyContent"].is_true()});
  }
  for (const std::string_view name : {"writersCanShare", "copyRequiresWriterPermission"}) {
    if (args[name].is_bool()) settings.push_back({name, args[name]});
  }
  return file.with(compact(std::move(settings)));
}

Value with_own_marks(const Session& session, const Value& file, const Value& args) {
  const Value me = session.me.email;
  const Value& stars = file["starred_by"];
  Value next = file;
  if (args["starred"].is_bool() && args["starred"].is_true() != stars.contains(me)) {
    next = next.with("starred_by", args["starred"].is_true() ? stars.appended(me) : without_item(stars, me));
  }
  const auto viewed = time_argument(args, "viewedByMeTime");
  return viewed ? next.with("viewed_times", file["viewed_times"].with(me.text(), format_millis(*viewed))) : next;
}

Value with_modified_time(const Session& session, const Value& file, const Value& args) {
  const auto time = time_argument(args, "modifiedTime");
  if (!time) return file;
  const Value text = format_millis(*time);
  return file.with("modifiedTime", text).with("modified_times", file["modified_times"].with(session.me.email, text));
}

}  // namespace sandlot::google::drive
