#include "services/google/drive/native.hpp"

#include "services/google/core/errors.hpp"
#include "services/google/drive/store.hpp"
#include "services/google/editors/content.hpp"

namespace sandlot::google::drive {

NativeFile create_native(Context& context, std::string_view type, std::string_view name) {
  const Session session = session_of(context);
  const Value file = save(session, draft_file(session, name, type, root_id(session.me.email)));
  return {file["id"].string(), std::string(name), true};
}

NativeFile open_native(const Context& context, std::string_view id, std::string_view type, Need need) {
  const Session session = session_of(context);
  const Value file = context.tx.find(files(), id);
  const std::string scope = type == editors::document_type ? "documents" : "spreadsheets";
  const bool may_write = has_scope(context.actor, scope) || in_scope(session, file, Use::change);
  const bool may_read =
      may_write || has_scope(context.actor, scope + ".readonly") || in_scope(session, file, Use::read);
  if (file.is_null() || !may_read) throw not_found();
  const Role role = role_on(session, file);
  const bool can_edit = may_write && role >= Role::writer;
  if (role == Role::none || (need == Need::write && !can_edit)) throw forbidden("The caller does not have permission");
  if (file["mimeType"].text() != type) {
    throw failure(400, "failedPrecondition", "This operation is not supported for this document");
  }
  return {std::string(id), file["name"].string(), can_edit};
}

void content_changed(Context& context, std::string_view id) {
  const Session session = session_of(context);
  save(session, with_native_content(session, modified(session, context.tx.find(files(), id))));
}

void rename_native(Context& context, std::string_view id, std::string_view name) {
  const Session session = session_of(context);
  const Value file = context.tx.find(files(), id);
  if (file["name"].text() != name) save(session, modified(session, file.with("name", name)));
}

}  // namespace sandlot::google::drive
