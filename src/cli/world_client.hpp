#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "server/data_folder.hpp"

namespace sandlot::cli {

/// A client of the control API. What the server refuses is thrown as InvalidInput. A server that is missing, does not
/// answer or fails is a SystemFailure.
class ControlClient {
 public:
  /// Of the server at SANDLOT_URL, or else of the one that is recorded in the data folder.
  explicit ControlClient(const Arguments& arguments);

  /// `target` is the path below the API's root, with any query. The result is null for a reply without a body.
  Value call(std::string_view method, std::string_view target, const Value& body = {}) const;

 private:
  [[noreturn]] void fail(std::string_view cause) const;

  server::Contact contact_;
  std::optional<std::string> project_;
  bool is_local_ = false;
};

}  // namespace sandlot::cli
