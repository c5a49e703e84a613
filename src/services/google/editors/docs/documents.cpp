#include <map>
#include <utility>

#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/drive/native.hpp"
#include "services/google/editors/content.hpp"
#include "services/google/editors/docs/requests.hpp"
#include "services/google/editors/editors.hpp"
#include "services/google/editors/messages.hpp"

namespace sandlot::google::docs {
namespace {

using namespace rest::input;
using drive::NativeFile;
using drive::Need;

Value named_ranges_of(const Document& document) {
  std::vector<Member> by_name;
  std::map<std::string_view, std::vector<Value>> entries;
  for (const Value& named : document.named_ranges.items()) {
    const Value range = named.without("namedRangeId").without("name");
    std::vector<Value>& alike = entries[named["name"].text()];
    if (alike.empty()) by_name.push_back({named["name"], {}});
    alike.push_back(named.without("startIndex").without("endIndex").with("ranges", Value::list({range})));
  }
  for (auto& [name, group] : by_name) {
    group = Value::object({{"name", name}, {"namedRanges", Value::list(std::move(entries[name.text()]))}});
  }
  return by_name.empty() ? Value() : Value::object(std::move(by_name));
}

Value describe(const NativeFile& file, const Document& document, bool has_tabs) {
  const Value content = compact({{"body", Value::object({{"content", body_content(document)}})},
                                 {"lists", only_if(document.lists.size() > 0, document.lists)},
                                 {"namedRanges", named_ranges_of(document)}});
  const Value head =
      compact({{"title", file.name},
               {"documentId", file.id},
               {"revisionId", only_if(file.can_edit, document.revision)},
               {"suggestionsViewMode", file.can_edit ? "SUGGESTIONS_INLINE" : "PREVIEW_WITHOUT_SUGGESTIONS"}});
  if (!has_tabs) return head.with(content);
  const Value properties = Value::object({{"tabId", tab_id}, {"title", "Tab 1"}, {"index", 0}});
  return head.with("tabs", Value::list({Value::object({{"tabProperties", properties}, {"documentTab", content}})}));
}

NativeFile open_file(const Context& context, Need need) {
  return drive::open_native(context, context.args["documentId"].text(), editors::document_type, need);
}

Reply create(Context& context) {
  const std::string_view title = context.args["title"].text();
  const NativeFile file =
      drive::create_native(context, editors::document_type, title.empty() ? "Untitled document" : title);
  Document document = new_document(file.id);
  document.revision = save_document(context.tx, document);
  drive::content_changed(context, file.id);
  return describe(file, document, false);
}

Reply get(Context& context) {
  const NativeFile file = open_file(context, Need::read);
  Value reply =
      describe(file, load_document(context.tx.world(), file.id), context.args["includeTabsContent"].is_true());
  const Value& mode = context.args["suggestionsViewMode"];
  if (mode.is_null() || mode == "DEFAULT_FOR_CURRENT_ACCESS") return reply;
  return reply.with("suggestionsViewMode", mode);
}

Reply batch_update(Context& context) {
  const NativeFile file = open_file(context, Need::write);
  Document document = load_document(context.tx.world(), file.id);
  const Value control = editors::read_message(Value::object().with(context.args["writeControl"]), "docs",
                                              "WriteControl", "write_control");
  if (const Value& required = control["requiredRevisionId"]; !required.is_null() && required != document.revision) {
    throw invalid_argument("The required revision ID '" + required.string() + "' does not match the latest revision.");
  }
  if (const Value& target = control["targetRevisionId"]; !target.is_null() && target != document.revision) {
    throw unsupported("writing to an earlier revision");
  }
  const Value replies = editors::apply_requests(
      context.args["requests"], "docs",
      [&](std::string_view kind, const Value& request) { return change(context.tx, document, kind, request); });
  const Value revision = save_document(context.tx, document);
  if (revision != document.revision) drive::content_changed(context, file.id);
  return Value::object({{"documentId", file.id},
                        {"replies", replies},
                        {"writeControl", Value::object({{"requiredRevisionId", revision}})}});
}

Endpoints endpoints() {
  std::vector<rest::Input> members{text("title").nullable()};
  for (const std::string_view ignored :
       {"body", "documentId", "documentStyle", "footers", "footnotes", "headers", "inlineObjects", "lists",
        "namedRanges", "namedStyles", "positionedObjects", "revisionId", "suggestedDocumentStyleChanges",
        "suggestedNamedStylesChanges", "suggestionsViewMode", "tabs"}) {
    members.push_back(anything(ignored).about("Google ignores it"));
  }
  return {
      {.name = "docs.documents.create",
       .route = "POST /v1/documents",
       .summary = "Creates a blank document in the caller's Drive.",
       .body = std::move(members),
       .handle = create},
      {.name = "docs.documents.get",
       .route = "GET /v1/documents/{documentId}",
       .summary = "Reads a document's paragraphs and tables, with their indexes.",
       .query = {flag("includeTabsContent"),
                 text("suggestionsViewMode")
                     .one_of("DEFAULT_FOR_CURRENT_ACCESS SUGGESTIONS_INLINE PREVIEW_SUGGESTIONS_ACCEPTED "
                             "PREVIEW_WITHOUT_SUGGESTIONS")},
       .gaps = "One tab; no named styles or page set-up",
       .handle = get},
      {.name = "docs.documents.batchUpdate",
       .route = "POST /v1/documents/{documentId}:batchUpdate",
       .summary = "Inserts, deletes, replaces and styles text: all or nothing.",
       .body = {anything("requests"), object("writeControl").nullable()},
       .gaps = "No images, headers, footnotes, tabs, or changes to a table's shape",
       .destroys = true,
       .handle = batch_update},
  };
}

}  // namespace
}  // namespace sandlot::google::docs

namespace sandlot::google::editors {

Part docs_part() {
  return {.name = "docs",
          .collections = {&docs::documents()},
          .endpoints = docs::endpoints(),
          .tools = docs_tools(),
          .path_kinds = {{"documentId", "file"}}};
}

}  // namespace sandlot::google::editors
