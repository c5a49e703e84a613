#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "value/value.hpp"

/// The agent's service account. Its address holds a token of Sandlot's, because that is all of a key file that every
/// client puts into a JWT. So a JWT finds its world wherever it is sent.
namespace sandlot::google {

inline constexpr const char* project_id = "sandlot";

Value service_account_key(std::string_view token, std::string_view token_url);

struct Assertion {
  std::string token;  ///< From the issuer's address
  Value claims;
};

/// Checks the signature, and the times against the real clock, which clients sign by. So never call it inside a
/// transaction. The error is in Google's words.
Result<Assertion> read_assertion(std::string_view jwt);

}  // namespace sandlot::google
