#include "server/problem.hpp"

#include <map>
#include <string_view>

#include "value/json.hpp"

namespace sandlot::server {
namespace {

std::string_view title_of(int status) {
  static const std::map<int, std::string_view> titles{
      {400, "Bad Request"},        {401, "Unauthorized"},       {403, "Forbidden"},
      {404, "Not Found"},          {405, "Method Not Allowed"}, {407, "Proxy Authentication Required"},
      {409, "Conflict"},           {413, "Content Too Large"},  {422, "Unprocessable Content"},
      {426, "Upgrade Required"},   {429, "Too Many Requests"},  {500, "Internal Server Error"},
      {503, "Service Unavailable"}};
  return titles.at(status);
}

}  // namespace

Value diagnostic_view(const Diagnostic& diagnostic) {
  Value view = Value::object({{"detail", diagnostic.message}});
  if (!diagnostic.location.file.empty()) view = view.with("place", to_string(diagnostic.location));
  if (!diagnostic.hint.empty()) view = view.with("hint", diagnostic.hint);
  return view;
}

net::Response to_response(const Problem& problem) {
  const Value body =
      Value::object({{"type", "about:blank"}, {"title", title_of(problem.status)}, {"status", problem.status}})
          .with(diagnostic_view(problem.diagnostic))
          .with(problem.extra);
  net::Response response{problem.status, problem.headers, to_json(body)};
  response.headers.emplace_back("Content-Type", "application/problem+json");
  return response;
}

}  // namespace sandlot::server
