#include "services/google/google.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.hpp"
#include "services/google/calendar/calendar.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/disclosures.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/part.hpp"
#include "services/google/core/settings.hpp"
#include "services/google/drive/drive.hpp"
#include "services/google/editors/editors.hpp"
#include "services/google/frame/additions.hpp"
#include "services/google/frame/batch.hpp"
#include "services/google/frame/environment.hpp"
#include "services/google/frame/masks.hpp"
#include "services/google/frame/oauth.hpp"
#include "services/google/frame/scopes.hpp"
#include "services/google/frame/seed.hpp"
#include "services/google/frame/spelling.hpp"
#include "services/google/frame/tokens.hpp"
#include "services/google/frame/uploads.hpp"
#include "services/google/frame/vendor.hpp"
#include "services/google/frame/wire.hpp"
#include "services/google/gmail/gmail.hpp"
#include "services/google/gmail/wire.hpp"
#include "services/google/visibility.hpp"

namespace sandlot::google {
namespace {

/// In the order of seeding.
const std::vector<Part>& parts() {
  static const auto all = [] {
    std::vector<Part> made;
    made.push_back(oauth_part());
    made.push_back(editors::sheets_part());
    made.push_back(editors::docs_part());

    made.push_back(drive::part());

    made.push_back(calendar::part());

    made.push_back(gmail::part());

    return made;
  }();
  return all;
}

const Part* find_part(std::string_view operation) {
  const auto found = std::ranges::find(parts(), api_of(operation), &Part::name);
  return found != parts().end() ? &*found : nullptr;
}

rest::Input path_input(std::string_view name) {
  for (const Part& part : parts()) {
    for (const auto& [variable, kind] : part.path_kinds) {
      if (variable == name) return rest::input::text(name).identifies(kind);
    }
  }
  return rest::input::text(name);
}

std::optional<std::string> resolve(const World& world, std::string_view handle, std::string_view kind,
                                   std::string_view text) {
  for (const Part& part : parts()) {
    if (auto id = part.resolve != nullptr ? part.resolve(world, handle, kind, text) : std::nullopt) return id;
  }
  if (kind != "person") return {};
  if (const auto account = find_account(world, text)) return account->email;
  if (text == "me" || text.find('@') != std::string_view::npos) return std::string(text);
  return {};
}

Value canonical_args(const World& world, const Call& call) {
  const Part* part = find_part(call.name);
  if (part == nullptr || part->canonical_args == nullptr) return with_earlier_parts(world, call);
  Call whole = call;
  whole.args = with_earlier_parts(world, call);
  return part->canonical_args(world, whole);
}

void admit(const World& world, const Call& call, const Actor& actor) {
  admit_token(world, call, actor);
  admit_upload(world, call, actor);
}

/// Adds what the discovery documents say of it.
rest::Endpoint completed(rest::Endpoint endpoint) {
  using namespace rest::input;
  auto method = find_method(endpoint.name);
  if (!method) return endpoint;
  endpoint.scopes = std::move(method->scopes);
  for (const std::string_view scope : added_scopes(endpoint.name)) endpoint.scopes.emplace_back(scope);
  for (const std::string_view name : added_parameters(endpoint.name))
    endpoint.query.push_back(anything(name).unsupported());
  endpoint.query.push_back(text("fields").about("Which fields of the reply to return, such as id,name; * for all"));
  if (method->has_download) endpoint.query.push_back(text("alt").one_of("json media"));
  if (method->has_upload) {
    endpoint.body.push_back(object("media").about("Content to upload: mimeType, and content or content_base64"));
  }
  return endpoint;
}

/// The mask that applies to a call; nothing if the whole reply does.
std::optional<Mask> mask_for(const Context& context, std::string_view operation) {
  std::string_view text = context.args["fields"].text();
  if (const Part* part = find_part(operation); text.empty() && part != nullptr && context.args["alt"] != "media") {
    const auto usual = part->default_fields.find(operation);
    if (usual == part->default_fields.end()) return {};
    if (usual->second.empty()) {
      throw at(failure(400, "required", "The 'fields' parameter is required for this method."), "fields");
    }
    text = usual->second;
  }
  const auto method = text.empty() ? std::nullopt : find_method(operation);
  if (!method || method->response == "-") return {};
  return parse_mask(text, api_of(operation), method->response);
}

/// The APIs that are built on protocol buffers also take thread_id for threadId. Gmail passes over any other name.
void refuse_unknown_names(const Value& args, const std::vector<std::string>& inputs, bool is_strict) {
  const auto is_input = [&](std::string_view name) { return std::ranges::find(inputs, name) != inputs.end(); };
  for (const Member& member : args.members()) {
    const std::string_view name = member.key.text();
    if (is_input(name) || is_listed(name, "alt body.range")) continue;
    if (is_input(camel_case(name))) throw unsupported(fmt::format("the spelling {} for {}", name, camel_case(name)));
    if (!is_strict) continue;
    throw invalid_argument(fmt::format("Invalid JSON payload received. Unknown name \"{}\": Cannot find field.",
                                       abbreviate(name.substr(name.find('.') + 1), 100)));
  }
}

/// Adds what surrounds every handler.
void complete_calls(Operation& operation) {
  const bool has_alt = std::ranges::find(operation.parameters, "alt", &Parameter::name) != operation.parameters.end();
  std::vector<std::string> inputs;
  if (is_modern(api_of(operation.name)) || api_of(operation.name) == "gmail") {
    std::ranges::transform(operation.parameters, std::back_inserter(inputs), &Parameter::name);
  }
  const auto shaped = [handle = std::move(operation.handle), name = operation.name, has_alt, inputs](Context& context) {
    if (!has_alt && !context.args["alt"].is_null() && context.args["alt"] != "json") {
      throw invalid("Unsupported value for the parameter alt.", "alt");
    }
    if (!inputs.empty()) refuse_unknown_names(context.args, inputs, is_modern(api_of(name)));
    const std::optional<Mask> mask = mask_for(context, name);
    Reply reply = handle(context);
    if (reply.text) return reply;
    if (reply.body["etag"].text().starts_with('"') && find_header(reply.headers, "ETag").empty()) {
      reply.headers.emplace_back("ETag", reply.body["etag"].text());
    }
    reply.body = without_nulls(reply.body);
    if (mask) reply.body = select(reply.body, *mask);
    return reply;
  };
  operation.handle = [shaped, is_own = !operation.is_auxiliary](Context& context) {
    return is_own && !context.notes["upload"].is_null() ? finish_upload(context, shaped) : shaped(context);
  };
}

/// A token may be asked for by either name of a scope.
std::vector<std::string> scope_names() {
  std::vector<std::string> names = known_scopes();
  for (const std::string& scope : known_scopes()) {
    if (scope != "openid") names.push_back(long_scope(scope));
  }
  names.emplace_back(refresh_scope);
  return names;
}

template <typename Item>
void append(std::vector<Item>& all, const std::vector<Item>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

Service service() {
  Service google{
      .name = "google",
      .title = "Google Workspace",
      .operations = upload_operations(),
      .scopes = scope_names(),
      .vocabularies = {{"kind of Google disclosure", {"email", "event", "calendar", "file", "comment", "mailbox"}}},
      .hosts = {"www.googleapis.com", "gmail.googleapis.com", "sheets.googleapis.com", "docs.googleapis.com",
                "oauth2.googleapis.com", "openidconnect.googleapis.com", "accounts.google.com",
                "content.googleapis.com",
                // The rest of Workspace is here to answer that it is not emulated.
                "admin.googleapis.com", "chat.googleapis.com", "driveactivity.googleapis.com", "forms.googleapis.com",
                "keep.googleapis.com", "meet.googleapis.com", "people.googleapis.com", "script.googleapis.com",
                "slides.googleapis.com", "tasks.googleapis.com"},
      .host_paths = {"/gmail/v1/", "/calendar/v3/", "/drive/v3/", "/v4/spreadsheets", "/v1/documents", "/upload/gmail/",
                     "/upload/drive/", "/resumable/upload/", "/batch", "/token", "/revoke", "/oauth2/v", "/o/oauth2/",
                     "/v1/userinfo", "/userinfo/v2/"},
      .seed = [](Transaction& tx, const Node& section) { seed(tx, section, parts()); },
      .default_scopes = default_scopes,
      .resolve = resolve,
      .canonical_args = canonical_args,
      .admit = admit,
      .rate_limit = rate_limit,
      .batching = batching(),
      .credentials = credentials,
      .spell = spell,
      .finish = finish,
      .token_prefix = token_prefix,
      .environment = environment,
      .credential_files = credential_files,
      .is_real_credential = is_real_credential,
  };
  Toolset toolset{.withheld = {"oauth2.token", "oauth2.revoke", "oauth2.tokeninfo"}};
  Endpoints endpoints;
  for (const Part& part : parts()) {
    append(google.collections, part.collections);
    append(google.operations, part.operations);
    append(google.timer_actions, part.timer_actions);
    append(toolset.tools, part.tools);
    google.vocabularies.insert(part.vocabularies.begin(), part.vocabularies.end());
    std::ranges::transform(part.endpoints, std::back_inserter(endpoints), completed);
  }
  append(google.collections, {&disclosures(), &settings(), &upload_sessions()});
  google.visibility = visibility();
  rest::attach(google, std::move(toolset),
               {.endpoints = std::move(endpoints),
                .vendor_routes = vendor_routes(),
                .path_input = path_input,
                .rewrite = rewrite_oauth_path,
                .headers = {"if-match", "if-none-match", "range", "x-guploader-no-308"}});
  std::ranges::for_each(google.operations, complete_calls);
  google.decode = [decode = std::move(google.decode)](const WireRequest& request, Call& call) {
    decode_request(request, call, decode);
    gmail::scrub_mail(request, call);
  };
  return google;
}

}  // namespace sandlot::google
