#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"

/// The values of a mail's headers, in and out. Those that are read have been unfolded.
namespace sandlot::google::mime {

/// With a byte for each "=XX". Any other "=" stays.
std::string decode_escapes(std::string_view text);
/// As valid UTF-8, with the encoded words of RFC 2047 decoded.
std::string decode_words(std::string_view value);
/// The text itself if it is plain enough, and otherwise encoded words. Either way it can start no other header.
std::string encode_words(std::string_view text);

struct Address {
  std::string name;
  std::string email;  ///< In lower case
};

struct Addresses {
  std::vector<Address> list;
  bool is_sound = true;  ///< If not, `list` has those that could be read
};

/// With names, comments and groups.
Addresses read_addresses(std::string_view value);
std::string write_addresses(const std::vector<Address>& addresses);

/// By name in lower case.
using Parameters = std::map<std::string, std::string, std::less<>>;

/// What follows the first ";" of a Content-Type or Content-Disposition, with RFC 2231's pieces joined and decoded.
Parameters read_parameters(std::string_view value);
/// With the ";" before it.
std::string write_parameter(std::string_view name, std::string_view text);

/// Each "<…>", with its brackets.
std::vector<std::string> read_message_ids(std::string_view value);

std::optional<Time> read_date(std::string_view value);
std::string write_date(Time time);

}  // namespace sandlot::google::mime
