#include <fmt/core.h>

#include <algorithm>

#include "base/headers.hpp"
#include "base/text.hpp"
#include "net/form.hpp"
#include "server/handlers.hpp"
#include "server/problem.hpp"
#include "services/openapi/description.hpp"
#include "value/json.hpp"

namespace sandlot::server::handlers {
namespace {

constexpr std::size_t max_filename_length = 200;

[[noreturn]] void refuse_id(std::string_view id) {
  throw Problem(404, fmt::format("no description is registered as \"{}\"", abbreviate(id, 60)),
                "`sandlot spec list` shows the ids");
}

/// The form's field `file`, or else the whole body.
net::FormField read_upload(const net::Request& request) {
  const net::MediaType type = net::parse_media_type(find_header(request.headers, "Content-Type"));
  if (type.type != "multipart/form-data") return {.value = request.body};
  auto fields = net::parse_multipart(request.body, type.boundary);
  if (!fields) throw Problem(400, "the form cannot be read: " + fields.error().message);
  if (std::ranges::count(*fields, "file", &net::FormField::name) != 1) {
    throw Problem(422, "the form must have one field named `file`",
                  "`sandlot spec register FILE` bundles a description of several files");
  }
  return std::move(*std::ranges::find(*fields, "file", &net::FormField::name));
}

}  // namespace

std::string register_spec(ControlRequest& request) {
  net::FormField upload = read_upload(request.http);
  const std::string name = upload.filename.empty() ? "body" : abbreviate(upload.filename, max_filename_length);
  const SharedDescription description =
      request.estate.descriptions(request.caller.project).from_text(std::move(upload.value), name);
  std::vector<Value> warnings;
  std::ranges::transform(summarize_warnings(*description), std::back_inserter(warnings), diagnostic_view);
  return to_json(request.estate.specs(request.caller.project)
                     .add(*description, wall_clock())
                     .with("warnings", Value::list(std::move(warnings))));
}

std::string list_specs(ControlRequest& request) {
  return to_json(Value::object({{"specs", Value::list(request.estate.specs(request.caller.project).entries())}}));
}

std::string get_spec(ControlRequest& request) {
  const auto entry = request.estate.specs(request.caller.project).entry(request.name);
  if (!entry) refuse_id(request.name);
  return to_json(*entry);
}

std::string get_spec_document(ControlRequest& request) {
  auto document = request.estate.specs(request.caller.project).document(request.name);
  if (!document) refuse_id(request.name);
  return *std::move(document);
}

std::string delete_spec(ControlRequest& request) {
  if (!request.estate.specs(request.caller.project).remove(request.name)) refuse_id(request.name);
  return {};
}

}  // namespace sandlot::server::handlers
