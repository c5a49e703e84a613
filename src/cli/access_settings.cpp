#include "cli/access_settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "cli/settings.hpp"
#include "server/proxy/hosts.hpp"

namespace sandlot::cli {
namespace {

constexpr std::size_t min_secret_length = 32;
constexpr std::size_t min_secret_variety = 8;
constexpr std::int64_t max_count = 1'000'000'000;
constexpr const char* how_to_make_a_secret = "make one with `openssl rand -hex 32`, and give every replica the same";

/// Why others can reach the server; empty if they cannot.
std::string exposure(const Arguments& arguments, const server::Settings& settings) {
  const std::string host = arguments.text("--host").value_or("localhost");
  const bool is_local = server::is_loopback(host) ||
                        (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
  if (!is_local) return "listens on " + printable(host);
  if (!settings.redis_url.empty()) return "shares its worlds through Redis";
  return settings.public_url.empty() ? "" : "has a public URL";
}

void require_strong(std::string_view name, std::string_view secret, std::string_view reason) {
  if (secret.size() >= min_secret_length && std::set(secret.begin(), secret.end()).size() >= min_secret_variety) return;
  throw InvalidInput(
      fmt::format("{} is too easy to guess for a server that {}: it needs {} characters, {} of them different", name,
                  reason, min_secret_length, min_secret_variety),
      how_to_make_a_secret);
}

void require_strong_secrets(const server::Settings& settings, std::string_view reason) {
  for (const char* name : {"SANDLOT_TOKEN_SECRET", "SANDLOT_TOKEN_SECRET_NEXT", "SANDLOT_ADMIN_TOKEN"}) {
    if (const auto secret = setting(name)) require_strong(name, *secret, reason);
  }
  for (const std::string& secret : settings.previous_secrets)
    require_strong("SANDLOT_TOKEN_SECRET_PREVIOUS", secret, reason);
}

std::int64_t count_setting(const char* name) {
  return parse_whole_number(name, setting(name).value_or("0"), 0, max_count);
}

/// "2GiB", "500 MB", or a number of bytes.
std::size_t bytes_setting(const char* name) {
  constexpr auto units = std::to_array<std::pair<std::string_view, std::int64_t>>({{"", 1},
                                                                                   {"kb", 1000},
                                                                                   {"mb", 1'000'000},
                                                                                   {"gb", 1'000'000'000},
                                                                                   {"kib", 1 << 10},
                                                                                   {"mib", 1 << 20},
                                                                                   {"gib", 1 << 30}});
  const std::string text = to_lower(setting(name).value_or("0"));
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = parse_decimal(text.substr(0, digits));
  for (const auto& [unit, bytes] : units) {
    std::size_t total = 0;
    if (number && trim(std::string_view(text).substr(digits)) == unit &&
        !__builtin_mul_overflow(*number, bytes, &total))
      return total;
  }
  throw InvalidInput(fmt::format("{} is not an amount of memory", name),
                     "write a whole number, such as 512MiB or 2GiB");
}

/// Zero stands for "never".
Duration lifetime_setting(const char* name, Duration fallback) {
  const auto text = setting(name);
  if (!text) return fallback;
  return equals_ignoring_case(*text, "never") ? Duration::zero() : Node(*text, name).duration();
}

}  // namespace

void read_access_settings(const Arguments& arguments, server::Settings& settings) {
  const std::string previous = setting("SANDLOT_TOKEN_SECRET_PREVIOUS").value_or("");
  for (const std::string_view secret : split(previous, ',')) {
    if (!trim(secret).empty()) settings.previous_secrets.emplace_back(trim(secret));
  }
  settings.next_secret = setting("SANDLOT_TOKEN_SECRET_NEXT").value_or("");

  const std::string reason = exposure(arguments, settings);
  if (!reason.empty() && !setting("SANDLOT_TOKEN_SECRET"))
    throw InvalidInput("SANDLOT_TOKEN_SECRET must be set for a server that " + reason, how_to_make_a_secret);
  settings.is_shared = settings.is_team || !reason.empty();
  if (settings.is_shared) require_strong_secrets(settings, reason.empty() ? "has --team" : reason);

  settings.token_lifetime = lifetime_setting("SANDLOT_TOKEN_LIFETIME", {});
  const bool lives_long = settings.is_team || !settings.redis_url.empty();
  settings.world_idle = lifetime_setting("SANDLOT_WORLD_IDLE", std::chrono::hours{lives_long ? 24 : 0});
  settings.quota_worlds = static_cast<std::size_t>(count_setting("SANDLOT_QUOTA_WORLDS"));
  settings.quota_bytes = bytes_setting("SANDLOT_QUOTA_MEMORY");
  settings.quota_rate = count_setting("SANDLOT_QUOTA_RATE");
}

}  // namespace sandlot::cli
