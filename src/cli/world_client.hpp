#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "server/data_folder.hpp"

namespace sandlot::cli {

/// What a server has answered with a status of 400 to 499, but for 429.
struct Refused : InvalidInput {
  Refused(int http_status, Diagnostic cause) : InvalidInput(std::move(cause)), status(http_status) {}

  bool concerns_key() const { return status == 401 || status == 403; }

  int status;
};

struct OverQuota : SystemFailure {
  using SystemFailure::SystemFailure;
};

/// A client of the control API. What the server refuses is thrown as Refused. A server that is missing, does not
/// answer or fails is a SystemFailure.
class ControlClient {
 public:
  /// Of the server at SANDLOT_URL, or else of the one that is recorded in the data folder.
  explicit ControlClient(const Arguments& arguments);
  /// Of the one that is recorded in the data folder, whatever SANDLOT_URL and SANDLOT_PROJECT say.
  static ControlClient local(const Arguments& arguments);
  /// Of the one at SANDLOT_URL. Once the descriptor is readable, each request fails at once, and not as Unavailable.
  static ControlClient remote(const Arguments& arguments, int cancel_descriptor = -1);

  const std::string& url() const { return contact_.url; }

  /// `target` is the path below the API's root, with any query. The result is null for a reply without a body.
  Value call(std::string_view method, std::string_view target, const Value& body = {}) const;
  /// Likewise, with a body that is JSON already.
  Value send(std::string_view method, std::string_view target, std::string body) const;

 private:
  ControlClient() = default;

  [[noreturn]] void fail(std::string_view cause) const;

  server::Contact contact_;
  std::optional<std::string> project_;
  bool is_local_ = false;
  int cancel_descriptor_ = -1;
};

}  // namespace sandlot::cli
