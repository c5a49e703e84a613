#include "server/placeholders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "server/proxy/border.hpp"
#include "server/world_address.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

/// Every placeholder that is rendered has this in it, so one search finds them all.
constexpr std::string_view common_word = "sandlot";
constexpr std::string_view base_host = base_url_placeholder.substr(base_url_placeholder.rfind('/') + 1);
constexpr std::string_view server_label = "server.";
constexpr std::string_view server_port = "80";
constexpr std::string_view world_placeholder = "sandlot-world-id";
constexpr std::string_view other_world_placeholder = "sandlot-world-other";
constexpr std::string_view secret_placeholder_start = "sandlot-secret-";
static_assert(base_host.starts_with(common_word));

constexpr std::size_t none = std::string_view::npos;

/// How a URL's punctuation is written.
struct Spelling {
  std::string_view colon;
  std::string_view slash;
};
using Spellings = std::array<Spelling, 9>;

/// Plain; in JSON inside a string, once or twice over; and inside another URL.
constexpr Spellings spellings_in_text{{{":", "/"},
                                       {":", R"(\/)"},
                                       {":", R"(\\/)"},
                                       {":", R"(\\\/)"},
                                       {":", R"(\u002F)"},
                                       {":", R"(\u002f)"},
                                       {"%3A", "/"},
                                       {"%3A", "%2F"},
                                       {"%3a", "%2f"}}};
/// The same, once that text is written as a JSON string.
constexpr Spellings spellings_in_json{{{":", "/"},
                                       {":", R"(\\/)"},
                                       {":", R"(\\\\/)"},
                                       {":", R"(\\\\\\/)"},
                                       {":", R"(\\u002F)"},
                                       {":", R"(\\u002f)"},
                                       {"%3A", "/"},
                                       {"%3A", "%2F"},
                                       {"%3a", "%2f"}}};

/// The text on either side of a match, which grows as its neighbours are taken in.
struct Surroundings {
  std::string_view before;
  std::string_view after;

  /// Both take all of the pieces, which are given in reading order, or none.
  bool take_before(std::initializer_list<std::string_view> pieces) {
    std::string_view rest = before;
    for (std::size_t left = pieces.size(); left > 0; --left) {
      const std::string_view piece = std::data(pieces)[left - 1];
      if (!rest.ends_with(piece)) return false;
      rest.remove_suffix(piece.size());
    }
    before = rest;
    return true;
  }
  bool take_after(std::initializer_list<std::string_view> pieces) {
    std::string_view rest = after;
    for (const std::string_view piece : pieces) {
      if (!rest.starts_with(piece)) return false;
      rest.remove_prefix(piece.size());
    }
    after = rest;
    return true;
  }

  bool is_followed_by(std::string_view any_of) const { return !after.empty() && any_of.find(after.front()) != none; }
};

using Replacement = std::optional<std::string>;

std::string concatenate(std::initializer_list<std::string_view> pieces) {
  std::size_t length = 0;
  for (const std::string_view piece : pieces) length += piece.size();
  std::string text(length, '\0');
  char* next = text.data();
  for (const std::string_view piece : pieces) next += piece.copy(next, piece.size());
  return text;
}

/// ASCII text as a file in UTF-16 has it, in either byte order.
std::string in_utf16(std::string_view text) {
  std::string wide;
  for (const char each : text) wide.append(wide.empty() ? 0 : 1, '\0').push_back(each);
  return wide;
}

/// Tests sixteen places at a time for the anchor's first, middle and last bytes. `string_view::find` stops at every
/// byte that starts the anchor, and `memmem` first builds a table, which costs more than searching a usual text.
std::size_t find_anchor(std::string_view text, std::string_view anchor, std::size_t from) {
  using Bytes [[gnu::vector_size(16)]] = char;
  const auto load = [&](std::size_t at) {
    Bytes bytes{};
    std::memcpy(&bytes, text.data() + at, sizeof bytes);
    return bytes;
  };
  if (anchor.empty()) return none;
  const std::size_t last = anchor.size() - 1;
  if (text.size() < last + sizeof(Bytes)) return text.find(anchor, from);
  for (; from + last < text.size(); from += sizeof(Bytes)) {
    // The final block overlaps the one before.
    const std::size_t at = std::min(from, text.size() - last - sizeof(Bytes));
    const auto hits =
        (load(at) == anchor.front()) & (load(at + (last / 2)) == anchor[last / 2]) & (load(at + last) == anchor.back());
    if (const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(hits); (low | high) == 0) continue;
    const std::size_t found = text.substr(from, sizeof(Bytes) + last).find(anchor);
    if (found != none) return from + found;
  }
  return none;
}

/// A text that is copied only once something in it is replaced.
class Rewriter {
 public:
  explicit Rewriter(std::string_view text) : text_(text) {}

  /// At each `anchor`, `match` gets the text before it and the text from it on. If it returns a replacement, that
  /// takes the place of all that it took.
  void replace(std::string_view anchor, const auto& match) {
    std::string out;
    std::size_t copied = 0;
    for (std::size_t at = find_anchor(text_, anchor, 0); at != none;
         at = find_anchor(text_, anchor, std::max(at + 1, copied))) {
      Surroundings around{text_.substr(copied, at - copied), text_.substr(at)};
      if (const Replacement replacement = match(around)) {
        if (copied == 0) out.reserve(text_.size() + text_.size() / 2);
        out.append(around.before).append(*replacement);
        copied = text_.size() - around.after.size();
      }
    }
    if (copied == 0) return;
    result_ = std::move(out.append(text_.substr(copied)));
    text_ = *result_;
  }

  void replace_literal(std::string_view from, std::string_view start, std::string_view end = {}) {
    replace(from, [&](Surroundings& around) {
      around.take_after({from});
      return Replacement(concatenate({start, end}));
    });
  }

  std::string_view text() const { return text_; }
  std::optional<std::string> result() && { return std::move(result_); }

 private:
  std::string_view text_;
  std::optional<std::string> result_;
};

constexpr std::string_view digits = "0123456789";
constexpr std::string_view word_characters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";

/// Whether so many hexadecimal digits come in a row. Any other character rules out all the runs that would hold it, so
/// prose is passed over in strides.
bool has_hex_run(std::string_view text, std::size_t length) {
  const auto is_hex = [](char each) { return (each >= '0' && each <= '9') || (each >= 'a' && each <= 'f'); };
  for (std::size_t start = 0; start + length <= text.size();) {
    std::size_t run_start = start + length;
    while (run_start > start && is_hex(text[run_start - 1])) --run_start;
    if (run_start == start) return true;
    start = run_start;
  }
  return false;
}

struct Address {
  explicit Address(std::string_view authority, bool secure = false) : host(authority), is_secure(secure) {
    const std::size_t colon = authority.rfind(':');
    if (colon == none || authority.ends_with(']')) return;
    host = authority.substr(0, colon);
    port = authority.substr(colon + 1);
  }

  /// What stands between host and port.
  std::string_view separator(const Spelling& spelling) const { return port.empty() ? "" : spelling.colon; }
  /// What "http" and "ws" end in.
  std::string_view scheme_end() const { return is_secure ? "s" : ""; }

  std::string_view host;
  std::string_view port;
  bool is_secure;
};

/// Takes in the host and port, unless they are only the start of some other address.
bool take_address(Surroundings& around, const Address& address, std::string_view colon) {
  if (!address.port.empty()) {
    return around.take_after({address.host, colon, address.port}) && !around.is_followed_by(digits);
  }
  around.take_after({address.host});
  Surroundings further = around;
  return !(further.take_after({"."}) || further.take_after({colon}) ? further : around).is_followed_by(word_characters);
}

bool take_scheme(Surroundings& around, std::string_view scheme, const Spelling& spelling) {
  return around.take_before({scheme, spelling.colon, spelling.slash, spelling.slash});
}

/// Takes in "http://" or "ws://", each with `end` after its letters. Returns which, or nothing.
std::string_view take_web_scheme(Surroundings& around, std::string_view end, const Spelling& spelling) {
  for (const std::string_view scheme : {"http", "ws"}) {
    if (around.take_before({scheme, end, spelling.colon, spelling.slash, spelling.slash})) return scheme;
  }
  return {};
}

Replacement scrub_base_url(Surroundings& around, const Address& address, std::string_view world_id) {
  for (const Spelling& spelling : spellings_in_text) {
    Surroundings url = around;
    if (take_scheme(url, address.is_secure ? "https" : "http", spelling) &&
        take_address(url, address, spelling.colon) && url.take_after({spelling.slash, "w", spelling.slash, world_id}) &&
        !url.is_followed_by(word_characters)) {
      // The pass is a secret, so it has its placeholder by now.
      for (const std::string_view mark : {pass_mark, std::string_view("%7E"), std::string_view("%7e")})
        url.take_after({mark, secret_placeholder_start, pass_secret});
      around = url;
      return concatenate({"https", spelling.colon, spelling.slash, spelling.slash, base_host});
    }
  }
  return {};
}

Replacement scrub_address(Surroundings& around, const Address& address) {
  for (const Spelling& spelling : spellings_in_text) {
    Surroundings url = around;
    const std::string_view scheme = take_web_scheme(url, address.scheme_end(), spelling);
    if (scheme.empty() || !take_address(url, address, spelling.colon)) continue;
    around = url;
    const auto [colon, slash] = spelling;
    return concatenate({scheme, colon, slash, slash, server_label, base_host, colon, server_port});
  }
  // Without a port, a host's name may be an ordinary word, so it counts only in a URL.
  if (address.port.empty()) return {};
  for (const Spelling& spelling : spellings_in_text) {
    if (Surroundings match = around; take_address(match, address, spelling.colon)) {
      around = match;
      return concatenate({server_label, base_host, spelling.colon, server_port});
    }
  }
  return {};
}

Replacement scrub_given_address(Surroundings& around, const GivenAddress& given) {
  for (const Spelling& spelling : spellings_in_text) {
    Surroundings root = around;
    if (!take_scheme(root, "https", spelling) || !take_address(root, Address(given.host), spelling.colon) ||
        !root.take_after({replace_all(given.base, "/", spelling.slash)})) {
      continue;
    }
    Surroundings rest = root;
    if (!rest.take_after({replace_all(given.next, "/", spelling.slash)}) || rest.is_followed_by(word_characters))
      continue;
    around = root;
    return concatenate(
        {"https", spelling.colon, spelling.slash, spelling.slash, base_host, spelling.slash, given.service});
  }
  return {};
}

/// Takes in "http://" or "ws://", and returns "https://" or "wss://" in that spelling; empty if there is neither.
std::string secure_scheme(Surroundings& around) {
  for (const Spelling& spelling : spellings_in_json) {
    if (const std::string_view scheme = take_web_scheme(around, "", spelling); !scheme.empty())
      return concatenate({scheme, "s", spelling.colon, spelling.slash, spelling.slash});
  }
  return {};
}

Replacement render_address(Surroundings& around, const Address& address, const Identity& world) {
  if (!around.take_after({base_host})) return {};
  for (const Spelling& spelling : spellings_in_json) {
    if (take_scheme(around, "https", spelling)) {
      const auto [colon, slash] = spelling;
      return concatenate({"http", address.scheme_end(), colon, slash, slash, address.host, address.separator(spelling),
                          address.port, slash, "w", slash, address_segment(world)});
    }
    if (around.before.ends_with(server_label) && around.take_after({spelling.colon, server_port})) {
      around.take_before({server_label});
      const std::string scheme = address.is_secure ? secure_scheme(around) : "";
      return concatenate({scheme, address.host, address.separator(spelling), address.port});
    }
  }
  return {};
}

/// The same for tokens that differ only in their world or their server.
std::string token_placeholder(const Claims& claims) {
  const Actor& actor = claims.actor;
  const std::string grant =
      fmt::format("{} {} {}{}", claims.service, actor.graded, to_json(actor.scopes), actor.grant.text());
  return fmt::format("{}{}-{:08x}", token_placeholder_start, actor.handle, stable_hash(grant) >> 32U);
}

/// The vendor's prefix stays, so that a check can tell that a token was posted. Only a token that verifies is hidden:
/// an agent could otherwise dress up any digits as one.
Replacement scrub_token(Surroundings& around, const Site& site, std::string_view world_id) {
  const std::size_t length = token_length(around.after);
  const auto bearer = verify_in_text(around.before, around.after.substr(0, length), site);
  if (!bearer) return {};
  around.after.remove_prefix(length);
  const Claims& claims = bearer->claims;
  return claims.world == world_id ? token_placeholder(claims) : concatenate({token_placeholder_start, "other"});
}

Replacement scrub_world_id(Surroundings& around, const Site& site, std::string_view world_id) {
  const std::string_view candidate = around.after.substr(0, world_id_length);
  if (!is_world_id(site, candidate)) return {};
  around.take_after({candidate});
  return std::string(candidate == world_id ? world_placeholder : other_world_placeholder);
}

Replacement render_credential(Surroundings& around, const Bearer& bearer, const Identity& world) {
  const Claims& claims = bearer.claims;
  if (around.after.starts_with(token_placeholder_start) && around.take_after({token_placeholder(claims)})) {
    return bearer.token.substr(bearer.token.rfind(token_marker));
  }
  if (claims.actor.graded && around.take_after({secret_placeholder_start, claims.service})) {
    return world.secrets.at(claims.service);
  }
  return {};
}

/// A copy of `elements` in which `change` has been applied to each; nothing if it changed none.
template <typename Element>
std::optional<std::vector<Element>> changed_copy(std::span<const Element> elements, const auto& change) {
  std::optional<std::vector<Element>> copy;
  for (std::size_t position = 0; position < elements.size(); ++position) {
    std::optional<Element> changed = change(elements[position]);
    if (!changed) continue;
    if (!copy) copy.emplace(elements.begin(), elements.end());
    (*copy)[position] = std::move(*changed);
  }
  return copy;
}

}  // namespace

Placeholders::Placeholders(const Site& site, const Identity& world, std::string_view authority, const Bearer* caller)
    : site_(site),
      world_(world),
      authority_(authority),
      caller_(caller),
      shortest_(std::min(world_id_length, authority.size())) {
  for (const std::string& other : site.authorities) shortest_ = std::min(shortest_, other.size());
  if (!site.redactions.empty() || world.border) shortest_ = std::min(shortest_, min_secret_bytes);
}

std::optional<std::string> Placeholders::scrubbed_text(std::string_view text) const {
  if (text.size() < shortest_) return {};
  if (caller_ != nullptr && text == caller_->token) {
    return concatenate({text.substr(0, text.rfind(token_marker)), token_placeholder(caller_->claims)});
  }
  Rewriter rewriter(text);
  for (const auto& [secret, placeholder] : site_.redactions) rewriter.replace_literal(secret, placeholder);
  if (!site_.redactions.empty() && text.find('\0') != none) {
    for (const auto& [secret, placeholder] : site_.redactions)
      rewriter.replace_literal(in_utf16(secret), in_utf16(placeholder));
  }
  rewriter.replace(token_marker, [&](Surroundings& around) { return scrub_token(around, site_, world_.id); });
  // A world's secrets are all hexadecimal, and of one length.
  if (!world_.secrets.empty() && has_hex_run(rewriter.text(), world_.secrets.begin()->second.size())) {
    for (const auto& [service, secret] : world_.secrets) {
      rewriter.replace_literal(secret, secret_placeholder_start, service);
    }
  }

  const auto replace_address = [&](const Address& address) {
    rewriter.replace(address.host, [&](Surroundings& around) {
      Replacement base = scrub_base_url(around, address, world_.id);
      return base ? base : scrub_address(around, address);
    });
  };
  replace_address(Address(authority_, site_.is_secure(authority_)));
  for (const std::string& other : site_.authorities) {
    if (other != authority_) replace_address(Address(other, site_.is_secure(other)));
  }
  if (world_.border) {
    const Border::Addresses addresses = world_.border->given_addresses();
    for (const GivenAddress& given : *addresses)
      rewriter.replace(given.host, [&](Surroundings& around) { return scrub_given_address(around, given); });
  }
  rewriter.replace(world_id_prefix, [&](Surroundings& around) { return scrub_world_id(around, site_, world_.id); });
  return std::move(rewriter).result();
}

std::optional<Value> Placeholders::scrubbed(const Value& value) const {
  if (value.is_list()) {
    auto items = changed_copy(value.items(), [&](const Value& item) { return scrubbed(item); });
    return items ? std::optional(Value::list(std::move(*items))) : std::nullopt;
  }
  if (value.is_object()) {
    auto members = changed_copy(value.members(), [&](const Member& member) -> std::optional<Member> {
      const auto key = scrubbed(member.key);
      const auto content = scrubbed(member.value);
      if (!key && !content) return {};
      return Member{key.value_or(member.key), content.value_or(member.value)};
    });
    return members ? std::optional(Value::object(std::move(*members))) : std::nullopt;
  }
  // Of all that is replaced, only a real secret can be digits alone.
  const bool may_be_secret = !site_.redactions.empty() && value.is_number();
  const auto text = may_be_secret ? scrubbed_text(value.number_text()) : scrubbed_text(value.text());
  return text ? std::optional(Value(*text)) : std::nullopt;
}

std::string Placeholders::scrub_text(std::string text) const {
  if (auto changed = scrubbed_text(text)) return std::move(*changed);
  return text;
}

Value Placeholders::scrub(const Value& value) const { return scrubbed(value).value_or(value); }

std::string Placeholders::render(std::string text, const std::optional<Bearer>& bearer) const {
  Rewriter rewriter(text);
  std::string base_url;
  rewriter.replace(common_word, [&](Surroundings& around) -> Replacement {
    // Nearly all are in the plain spelling, which is made once.
    if (Surroundings url = around; url.take_before({"https://"}) && url.take_after({base_host})) {
      around = url;
      if (base_url.empty()) base_url = concatenate({site_.origin_of(authority_), "/w/", address_segment(world_)});
      return base_url;
    }
    if (around.after.starts_with(base_host))
      return render_address(around, Address(authority_, site_.is_secure(authority_)), world_);
    if (around.take_after({world_placeholder})) return world_.id;
    return bearer ? render_credential(around, *bearer, world_) : std::nullopt;
  });
  if (auto changed = std::move(rewriter).result()) return std::move(*changed);
  return text;
}

}  // namespace sandlot::server
