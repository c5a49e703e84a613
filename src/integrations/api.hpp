#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "net/outbound.hpp"
#include "value/value.hpp"

/// Clients of the real GitHub, Jira and Anthropic APIs.
namespace sandlot::integrations {

/// A vendor did not do what was asked. Whoever catches it decides what that costs.
class ApiFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// How one request ended.
struct Answer {
  int status = 0;  ///< 0 if there was no reply
  net::Headers headers;
  Value body;  ///< Null unless it was JSON
  std::optional<net::NoReply> silence;

  bool ok() const { return status >= 200 && status < 300; }
  std::string_view header(std::string_view name) const { return net::header(headers, name); }
  /// Whether a write may have been carried out although it did not succeed.
  bool is_in_doubt() const;
  /// Whether the network or the server failed in a way that may pass.
  bool is_passing_failure() const;
  /// What Retry-After asks for, if it is a number of seconds.
  std::optional<Duration> retry_after() const;
};

/// A vendor's JSON API.
struct Api {
  std::string vendor;  ///< For messages
  std::string url;
  net::Headers headers;
  net::OutboundTerms terms;
  int retries = 3;
  /// How long to wait before trying again, as the vendor documents; nothing if there is no point. `failures` counts
  /// from 1.
  std::function<std::optional<Duration>(const Answer&, int failures)> wait_after;
  /// The vendor's own words, out of the body of a refusal.
  std::function<std::string(const Value&)> complaint;

  /// For a request that does no harm if it is carried out twice. `path` may have a query; a null body is none.
  Answer call(std::string_view method, std::string_view path, const Value& body = {}) const;

  /// A POST that must take effect only once. After each attempt that may have, `find_made` looks for what it would
  /// have made, and if it is there stands in as the body of a 201.
  Answer create(std::string_view path, const Value& body, const std::function<std::optional<Value>()>& find_made) const;

  /// The body of a success. Otherwise throws ApiFailure, which says that Sandlot could not do `purpose`, and why.
  Value require(const Answer& answer, std::string_view purpose) const;
};

/// `first`, doubled for each further failure, and up to a quarter more so that clients do not retry in step.
Duration backoff(Duration first, int failures);

}  // namespace sandlot::integrations
