#include "services/google/core/addresses.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace sandlot::google {

bool is_address(std::string_view text) {
  const auto halves = split(text, '@');
  const auto is_fit = [](char byte) {
    return static_cast<unsigned char>(byte) > ' ' &&
           std::string_view("()<>[]:;,\\\"\x7f").find(byte) == std::string_view::npos;
  };
  const auto is_in_domain = [](char byte) {
    return is_ascii_letter(byte) || is_ascii_digit(byte) || byte == '-' || byte == '_' || byte == '.' ||
           static_cast<unsigned char>(byte) >= 0x80;
  };
  return halves.size() == 2 && !halves[0].empty() && std::ranges::all_of(halves[0], is_fit) &&
         std::ranges::all_of(halves[1], is_in_domain) &&
         std::ranges::none_of(split(halves[1], '.'), &std::string_view::empty) && utf8::is_valid(text);
}

std::optional<std::string> plain_address(std::string_view text) {
  const std::string_view address = trim(text);
  if (!is_address(address) || address.find('.', address.find('@')) == std::string_view::npos) return {};
  return to_lower(address);
}

}  // namespace sandlot::google
