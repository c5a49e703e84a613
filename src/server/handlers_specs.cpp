#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "server/handlers.hpp"
#include "server/problem.hpp"
#include "server/upload.hpp"
#include "services/openapi/description.hpp"
#include "value/json.hpp"

namespace sandlot::server::handlers {
namespace {

constexpr std::size_t max_filename_length = 200;

[[noreturn]] void refuse_id(std::string_view id) {
  throw Problem(404, fmt::format("no description is registered as \"{}\"", abbreviate(id, 60)),
                "`sandlot spec list` shows the ids");
}

}  // namespace

std::string register_spec(ControlRequest& request) {
  net::FormField upload =
      read_upload(request.http, "`sandlot spec register FILE` bundles a description of several files");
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
