#include "services/google/frame/service_account.hpp"

#include <fmt/core.h>

#include <cstdint>

#include "base/encoding.hpp"
#include "base/rsa.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "value/json.hpp"

namespace sandlot::google {
namespace {

// One pair serves every world, since making one would take longer than a whole trial. It is no secret and opens
// nothing: access comes from the signed token in the account's address.
constexpr std::string_view signing_half =
    "MIIEvAIBADANBgkqhkiG9w0BAQEFAASCBKYwggSiAgEAAoIBAQC4l1mNul6JCZp/\n"
    "FsoceGzk/Fjs/pheSk+UafDBxHq0b/IhrVUM9RUUmvaCWgZusbrGQ4HuAPeCtNGq\n"
    "Y2PmOjQfVOXloOEnP8PxewUCRxtcOX9Npz/Cwp84Z3XDM/L1BIbyuR9YOTNn0tj2\n"
    "P0Zmmk88TujuyvMDQwEBl402RtUMiLOnAJ1VmbJpduYhwmClK2lQe7+ul5eLjCON\n"
    "bMYRPuKysu8CJ6cFw/Hr6FbKbxCwhMBMoJre+Enb/o7lf2uU4ZqAvc9BBvq5Vonz\n"
    "Diapxtml+2qjbG9O831qi+mqY+9+JemL1RB/2bBepZOQZ0jhgqJMAMG4DUz3xvkC\n"
    "P7d/0N0BAgMBAAECggEAGtIu+ndqdgn1r2Kt0k4zMGB0QVdK52RvxLZR+62jUKV1\n"
    "bqxDT+MqgXh0ugL/rUTYyScU8XKlhBHm5xWS9eheG3FYCDIElRHgVC2WUDrpwFBA\n"
    "bZWQH6nsvaLWyxq4wh46x3jbk5OYIw1RZhJSleT0/2PN16iYf9BUDJmrNIg9O5lA\n"
    "IiPivs8qrSyrJRtRdqejwi2wTz/lk+hkHj4zDhWeagglZX09E88ki64eu7q4f6i3\n"
    "lK02Ynly2NBIC3ZtSIjQSpouQ+K0Ymr4l+HE1Rl2vxq4bAkOrL4+HOl2esqIw6CI\n"
    "xT1MIil7X3NtxntRbdeehQ3VSO7XQDkACA8f5AauawKBgQDf6ZH3dj6Zv+B6w6zJ\n"
    "iXADpkWUPkD4FRf3/2u1DyH25MjMjFeGNmOsYTPf9xXS1tajBRW3rkplP70wOsCM\n"
    "2AD8D2IMkM177VxWlWOdkgF0SSUgxvvHqoFPGoIFpnhtIYel4FXVJI2kaVnQqwCL\n"
    "Mca5S9eR8eMRd0YgG1afg36IJwKBgQDTCz8e4lsR4Osbn4G90lLEou1zGVZRgVev\n"
    "qFd2bsyQ1t2ATrviCQySusugdYMlq/H2XkBZy8aamx9u1LmpVZnhEBgOtrRR1Jxj\n"
    "wq9zELFU1z1K7fgCNJk/LZJa8SQtttGFVuRmDI02PA8lXCvGIxc1/aom7BS/VoEV\n"
    "F87KEpfClwKBgEkXRIej+KFVqiBI2ZFcJM18LEBM5gZVVGKm5PDQhMTEP+vNcBCm\n"
    "lnjBrh5Q2LXfXWcPlNxFr5FHcilZNFuFcyTUnKv/ZKQsgjTdRQw9ie38pnsBmVS/\n"
    "CsDYpVLU2YC+LjpudXZDHV1q6l+cQmwtjnIUGMVSUU31QlXetrMRSG+HAoGAeptc\n"
    "Dls+wUJEFIY0X80i3K4y+N1NcoiMIrbQKTPxkGvjvzj+mjDbpxryVcQvbuFX7uOO\n"
    "yxxBw2w/dKoNOr1KaqBo+ZNXavrz6FkgiN63xyxMpY1euhlItpWJI2BYvl4plyeG\n"
    "BWthVpLJ0dCcdb3JLEq0YWxiGU7uKwzrzCXFGP0CgYBU4e/Nz0oxcvfbc7nnF/Xr\n"
    "hBvkZRnmVisa0W6TFkNDqxI1V72JwyqFhQw+msh6DlO1xm7qcWPcFQCAJLMSkcq7\n"
    "xZUmnQYr9vQcR45vFZiiyhZgVpIQDH47OuDG5WFJXSVtsoxp2ajsrSpKPI5I9kZP\n"
    "eYkIERAYIWC0P20WOeGi+g==\n";
constexpr std::string_view verifying_half =
    "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAuJdZjbpeiQmafxbKHHhs\n"
    "5PxY7P6YXkpPlGnwwcR6tG/yIa1VDPUVFJr2gloGbrG6xkOB7gD3grTRqmNj5jo0\n"
    "H1Tl5aDhJz/D8XsFAkcbXDl/Tac/wsKfOGd1wzPy9QSG8rkfWDkzZ9LY9j9GZppP\n"
    "PE7o7srzA0MBAZeNNkbVDIizpwCdVZmyaXbmIcJgpStpUHu/rpeXi4wjjWzGET7i\n"
    "srLvAienBcPx6+hWym8QsITATKCa3vhJ2/6O5X9rlOGagL3PQQb6uVaJ8w4mqcbZ\n"
    "pftqo2xvTvN9aovpqmPvfiXpi9UQf9mwXqWTkGdI4YKiTADBuA1M98b5Aj+3f9Dd\n"
    "AQIDAQAB\n";

constexpr std::string_view address_start = "agent@";
constexpr std::string_view address_end = ".iam.gserviceaccount.com";
constexpr std::size_t max_jwt_bytes = 16384;
constexpr double max_life_seconds = 3900;
constexpr double skew_seconds = 300;

std::string pem(std::string_view kind, std::string_view lines) {
  return fmt::format("-----BEGIN {0} KEY-----\n{1}-----END {0} KEY-----\n", kind, lines);
}

Value read_segment(std::string_view segment) { return parse_json(from_base64(segment).value_or("")).value_or(Value()); }

bool is_current(const Value& claims) {
  const auto now = static_cast<double>(unix_seconds(wall_clock()));
  const double issued = claims["iat"].number();
  const double expires = claims["exp"].number();
  return issued <= now + skew_seconds && expires > now && expires - issued <= max_life_seconds;
}

}  // namespace

Value service_account_key(std::string_view token, std::string_view token_url) {
  return Value::object({{"type", "service_account"},
                        {"project_id", project_id},
                        {"private_key_id", "5a4d1075a4d1075a4d1075a4d1075a4d1075a4d1"},
                        {"private_key", pem("PRIVATE", signing_half)},
                        {"client_email", fmt::format("{}{}{}", address_start, token, address_end)},
                        {"client_id", "100000000000000000001"},
                        {"token_uri", token_url},
                        {"universe_domain", "googleapis.com"}});
}

Result<Assertion> read_assertion(std::string_view jwt) {
  if (jwt.size() > max_jwt_bytes) return Error{"Invalid JWT."};
  const auto segments = split(jwt, '.');
  if (segments.size() != 3 || read_segment(segments[0])["alg"] != "RS256") return Error{"Invalid JWT."};
  const Value claims = read_segment(segments[1]);
  std::string_view issuer = claims["iss"].text();
  if (!issuer.starts_with(address_start) || !issuer.ends_with(address_end)) {
    return Error{"Invalid grant: account not found"};
  }
  if (!verify_rsa_sha256(pem("PUBLIC", verifying_half), jwt.substr(0, jwt.rfind('.')),
                         from_base64(segments[2]).value_or(""))) {
    return Error{"Invalid JWT Signature."};
  }
  if (!is_current(claims)) {
    return Error{
        "Invalid JWT: Token must be a short-lived token (60 minutes) and in a reasonable timeframe. Check your iat and "
        "exp values in the JWT claim."};
  }
  issuer.remove_prefix(address_start.size());
  issuer.remove_suffix(address_end.size());
  return Assertion{std::string(issuer), claims};
}

}  // namespace sandlot::google
