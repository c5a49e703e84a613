#pragma once

#include <string>
#include <string_view>

namespace sandlot::server {

/// What the server has found a request to be, for its log and its metrics. Any part of a request may hold a secret, so
/// these are the server's own names for things, and never a client's text.
struct RequestNotes {
  std::string_view api;  ///< "control", "mcp", "openapi" or a built-in service's name. It must outlive the request
  std::string operation;
  std::string world;
  std::string project;
  std::string cause;         ///< Of a failure whose reply does not tell it
  bool is_emulated = false;  ///< The reply is a vendor's, so no status of it tells of a failure
};

/// Of the request that this thread is answering.
inline RequestNotes& request_notes() {
  thread_local RequestNotes notes;
  return notes;
}

}  // namespace sandlot::server
