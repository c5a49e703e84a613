#include "server/upload.hpp"

#include <algorithm>

#include "base/headers.hpp"
#include "server/problem.hpp"

namespace sandlot::server {

net::FormField read_upload(const net::Request& request, std::string hint) {
  const net::MediaType type = net::parse_media_type(find_header(request.headers, "Content-Type"));
  if (type.type != "multipart/form-data") return {.value = request.body};
  auto fields = net::parse_multipart(request.body, type.boundary);
  if (!fields) throw Problem(400, "the form cannot be read: " + fields.error().message);
  if (std::ranges::count(*fields, "file", &net::FormField::name) != 1)
    throw Problem(422, "the form must have one field named `file`", std::move(hint));
  return std::move(*std::ranges::find(*fields, "file", &net::FormField::name));
}

}  // namespace sandlot::server
