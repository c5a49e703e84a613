#include "value/mask.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <set>
#include <utility>

#include "base/encoding.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t min_secret_bytes = 8;
constexpr std::size_t max_word_length = 15;
constexpr std::string_view token_placeholder = "[redacted:token]";
/// Ends a text that was cut short, perhaps in the middle of a secret.
constexpr std::string_view ellipsis = "…";

/// How a vendor's tokens start, and how much must follow.
struct Shape {
  std::string_view prefix;
  std::size_t min_rest;
  std::string_view punctuation;  ///< Allowed in the rest, beside letters and digits
};

constexpr auto shapes = std::to_array<Shape>(
    {{"xoxb-", 10, "-"},       {"xoxp-", 10, "-"},        {"xoxa-", 10, "-"},    {"xoxr-", 10, "-"},
     {"xoxs-", 10, "-"},       {"xoxc-", 10, "-"},        {"xoxe-", 10, "-"},    {"xapp-", 10, "-"},
     {"ghp_", 20, "_"},        {"gho_", 20, "_"},         {"ghu_", 20, "_"},     {"ghs_", 20, "_"},
     {"ghr_", 20, "_"},        {"github_pat_", 20, "_"},  {"glpat-", 20, "-_"},  {"sk-ant-", 16, "-_"},
     {"sk-proj-", 16, "-_"},   {"sk-", 32, ""},           {"sk_live_", 10, ""},  {"sk_test_", 10, ""},
     {"rk_live_", 10, ""},     {"rk_test_", 10, ""},      {"whsec_", 20, "+/="}, {"ATATT", 20, "-_="},
     {"AKIA", 16, ""},         {"ASIA", 16, ""},          {"AIza", 30, "-_"},    {"ya29.", 20, "-_"},
     {"GOCSPX-", 20, "-_"},    {"npm_", 30, ""},          {"pypi-", 50, "-_"},   {"hf_", 30, ""},
     {"sandlot_key_", 20, ""}, {"sandlot_admin_", 20, ""}});

constexpr std::array<bool, 256> starts_a_token = [] {
  std::array<bool, 256> table{};
  for (const Shape& shape : shapes) table.at(static_cast<unsigned char>(shape.prefix.front())) = true;
  table['e'] = table['-'] = true;
  return table;
}();

bool is_alphanumeric(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); }

std::size_t run_length(std::string_view text, std::string_view punctuation) {
  const auto belongs = [&](char byte) { return is_alphanumeric(byte) || punctuation.find(byte) != none; };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin());
}

/// Not inside a word. An escape such as "\n" or "%20" is no part of the word after it.
bool starts_word(std::string_view text, std::size_t at) {
  return at == 0 || !is_alphanumeric(text[at - 1]) || (at >= 2 && text[at - 2] == '\\') ||
         (at >= 3 && text[at - 3] == '%');
}

/// Past white space, written or escaped.
std::size_t skip_breaks(std::string_view text, std::size_t at) {
  while (true) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("\\n") || rest.starts_with("\\r")) {
      at += 2;
    } else if (!rest.empty() && trim(rest.substr(0, 1)).empty()) {
      ++at;
    } else {
      return at;
    }
  }
}

/// Of "-----BEGIN RSA PRIVATE KEY-----" and the like.
std::size_t key_label_length(std::string_view text, std::string_view start) {
  constexpr std::string_view label_end = "PRIVATE KEY-----";
  constexpr std::size_t longest_label = 40;
  const std::size_t found = text.starts_with(start) ? text.substr(0, longest_label).find(label_end) : none;
  return found == none ? 0 : found + label_end.size();
}

/// Only lines of base64 count as the key, so that an agent cannot hide prose behind the label.
std::size_t private_key_length(std::string_view text) {
  constexpr std::size_t min_line = 40;
  std::size_t end = key_label_length(text, "-----BEGIN ");
  while (end > 0) {
    const std::size_t line = skip_breaks(text, end);
    const std::size_t length = run_length(text.substr(line), "+/=");
    const std::size_t next = skip_breaks(text, line + length);
    if (const std::size_t label = key_label_length(text.substr(next), "-----END ")) return next + label;
    if (length < min_line) break;
    end = line + length;
  }
  return end;
}

/// Finds tokens from left to right, in time that is linear in the text.
class TokenScanner {
 public:
  explicit TokenScanner(std::string_view text) : text_(text) {}

  /// Of the token that starts here; 0 if none does.
  std::size_t length_at(std::size_t at) {
    if (!starts_a_token.at(static_cast<unsigned char>(text_[at]))) return 0;
    const std::string_view rest = text_.substr(at);
    if (rest.front() == '-') return private_key_length(rest);
    if (!starts_word(text_, at)) return 0;
    if (rest.starts_with("eyJ")) return jwt_length(at);
    for (const auto& [prefix, min_rest, punctuation] : shapes) {
      if (prefix.front() != rest.front() || !rest.starts_with(prefix)) continue;
      const std::string_view body = rest.substr(prefix.size());
      if (body.starts_with("sandlot-token-")) return 0;
      const std::size_t length = run_length(body, punctuation);
      const bool is_cut = length >= min_secret_bytes && body.substr(length).starts_with(ellipsis);
      if (length >= min_rest || is_cut) return prefix.size() + length;
    }
    return 0;
  }

 private:
  std::size_t jwt_length(std::size_t start) {
    if (start < no_jwt_before_) return 0;
    std::size_t end = start + run_length(text_.substr(start), "-_");
    no_jwt_before_ = end;
    if (!text_.substr(end).starts_with(".eyJ")) return 0;
    end += 1 + run_length(text_.substr(end + 1), "-_");
    if (!text_.substr(end).starts_with('.')) return 0;
    return end + 1 + run_length(text_.substr(end + 1), "-_") - start;
  }

  std::string_view text_;
  std::size_t no_jwt_before_ = 0;
};

std::string without_tokens(std::string_view text) {
  TokenScanner scanner(text);
  std::string masked;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = scanner.length_at(at);
    if (length > 0) {
      masked.append(text.substr(copied, at - copied)).append(token_placeholder);
      copied = at + length;
    }
    at += std::max<std::size_t>(length, 1);
  }
  return masked.append(text.substr(copied));
}

void hide_cut_starts(std::string& text, std::string_view secret, const std::string& placeholder) {
  const std::string_view start = secret.substr(0, min_secret_bytes);
  std::string masked;
  std::size_t copied = 0;
  for (std::size_t at = text.find(start); at != none; at = text.find(start, std::max(at + 1, copied))) {
    const std::string_view rest = std::string_view(text).substr(at);
    const auto length = static_cast<std::size_t>(std::ranges::mismatch(rest, secret).in1 - rest.begin());
    if (!rest.substr(length).starts_with(ellipsis)) continue;
    masked.append(text, copied, at - copied).append(placeholder);
    copied = at + length;
  }
  if (copied > 0) text = masked.append(text, copied);
}

std::string json_escaped(const std::string& text) {
  const std::string quoted = to_json(text);
  return quoted.substr(1, quoted.size() - 2);
}

std::set<std::string> spellings_of(const std::string& secret) {
  const std::string escaped = json_escaped(secret);
  const std::string in_url = percent_encode(secret);
  std::set<std::string> spellings{secret,
                                  std::string(trim(secret)),
                                  escaped,
                                  json_escaped(escaped),
                                  replace_all(escaped, "/", "\\/"),
                                  printable(secret),
                                  in_url,
                                  replace_all(in_url, "%20", "+"),
                                  replace_all(in_url, "%2F", "/"),
                                  to_base64(secret)};
  // Inside longer base64, such as Basic credentials: the characters that the secret alone decides, at each alignment.
  for (std::size_t shift = 0; shift < 3; ++shift) {
    const std::string bytes = std::string(shift, ' ') + secret;
    const std::size_t first = (shift * 8 + 5) / 6;
    const std::size_t count = (bytes.size() * 8 / 6) - first;
    spellings.insert({to_base64(bytes).substr(first, count), to_base64url(bytes).substr(first, count)});
  }
  std::erase_if(spellings, [](const std::string& spelling) { return spelling.size() < min_secret_bytes; });
  return spellings;
}

bool is_named_like_a_secret(std::string_view name) {
  static constexpr auto endings = std::to_array<std::string_view>(
      {"_KEY", "APIKEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "_PAT", "PASSPHRASE", "CREDENTIALS", "WEBHOOK_URL"});
  const std::string upper = to_upper(name);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return upper.ends_with(ending); });
}

/// As in SECRET_KEY_BASE or OPENAI_API_KEY_2. Such names also hold settings, so the value must look the part.
bool is_secret_with_suffix(std::string_view name, std::string_view value) {
  constexpr std::size_t min_length = 12;
  const std::string upper = to_upper(name);
  const auto words = split(upper, '_');
  const auto is_telling = [](std::string_view word) { return is_listed(word, "SECRET TOKEN PASSWORD PASS APIKEY"); };
  if (std::ranges::none_of(words, is_telling) && upper.find("API_KEY") == none) return false;
  if (is_listed(words.back(), "ID NAME FILE PATH DIR URL URI ENDPOINT ARN AT EXPIRY EXPIRES HEADER CHANNEL"))
    return false;
  return value.size() >= min_length && run_length(value, "-_+/=.!#$%&*") == value.size() &&
         std::ranges::any_of(value, is_ascii_digit) && std::ranges::any_of(value, is_ascii_letter);
}

std::string_view password_in(std::string_view url) {
  const std::size_t scheme = url.find("://");
  if (scheme == none) return {};
  std::string_view authority = url.substr(scheme + 3);
  authority = authority.substr(0, authority.find_first_of("/?# "));
  const std::size_t colon = authority.find(':');
  const std::size_t at = authority.rfind('@');
  return at != none && colon < at ? authority.substr(colon + 1, at - colon - 1) : std::string_view();
}

}  // namespace

Mask::Mask(const Secrets& secrets) {
  for (const auto& [name, secret] : secrets) {
    if (secret.size() < min_secret_bytes) continue;
    for (const std::string& spelling : spellings_of(secret))
      spellings_.push_back({spelling, "[redacted:" + name + "]"});
  }
  std::ranges::stable_sort(spellings_, std::greater(), [](const Spelling& each) { return each.secret.size(); });
}

std::string Mask::text(std::string_view text) const {
  std::string masked(text);
  for (const auto& [secret, placeholder] : spellings_) {
    if (masked.find(secret) == none) continue;
    // A secret may be a part of its own placeholder, as when its value is its variable's name.
    masked = replace_all(replace_all(masked, placeholder, secret), secret, placeholder);
  }
  if (masked.find(ellipsis) != none) {
    for (const auto& [secret, placeholder] : spellings_) hide_cut_starts(masked, secret, placeholder);
  }
  return without_tokens(masked);
}

Value Mask::value(const Value& value) const {
  bool changed = false;
  const auto masked = [&](const Value& part) {
    Value result = this->value(part);
    changed |= !result.shares(part);
    return result;
  };
  if (value.is_list()) {
    std::vector<Value> items;
    items.reserve(value.size());
    for (const Value& item : value.items()) items.push_back(masked(item));
    return changed ? Value::list(std::move(items)) : value;
  }
  if (value.is_object()) {
    std::vector<Member> members;
    members.reserve(value.size());
    for (const Member& member : value.members()) members.push_back({masked(member.key), masked(member.value)});
    return changed ? Value::object(std::move(members)) : value;
  }
  if (value.text().size() < min_secret_bytes) return value;
  const std::string hidden = text(value.text());
  return hidden == value.text() ? value : Value(hidden);
}

bool could_be_secret(std::string_view value) {
  const bool is_plain_word = value.size() <= max_word_length && std::ranges::all_of(value, is_ascii_lower);
  return value.size() >= min_secret_bytes && !value.starts_with('/') && !is_plain_word;
}

Mask::Secrets secrets_among(const Mask::Secrets& environment) {
  Mask::Secrets secrets;
  for (const auto& [name, value] : environment) {
    const bool is_secret = is_named_like_a_secret(name) || is_secret_with_suffix(name, value);
    const std::string_view secret = is_secret ? std::string_view(value) : password_in(value);
    if (could_be_secret(secret)) secrets.emplace(name, secret);
  }
  return secrets;
}

}  // namespace sandlot
