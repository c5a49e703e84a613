#include "cli/server_settings.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/access_settings.hpp"
#include "cli/database.hpp"
#include "cli/settings.hpp"
#include "server/site.hpp"

namespace sandlot::cli {
namespace {

using namespace std::chrono_literals;

/// Absent if the variable is unset.
Node setting_node(const char* name) {
  const auto text = setting(name);
  return text ? Node(*text, name) : Node();
}

std::optional<std::int64_t> whole_setting(const char* name, std::int64_t min, std::int64_t max) {
  const auto text = setting(name);
  return text ? std::optional(parse_whole_number(name, *text, min, max)) : std::nullopt;
}

std::optional<Duration> duration_setting(const char* name) {
  const Node node = setting_node(name);
  return node ? std::optional(node.duration()) : std::nullopt;
}

/// The common name may belong to the user's own application, so it counts only with --team.
std::string store_url(const char* own, const char* common, bool is_team, std::string_view schemes) {
  const char* name = setting(own) || !is_team ? own : common;
  const auto url = setting(name);
  if (!url) return {};
  const std::size_t end = url->find("://");
  if (end == std::string::npos || !is_listed(url->substr(0, end), schemes))
    throw InvalidInput(fmt::format("{} must start with {}://", name, replace_all(schemes, " ", ":// or ")));
  return *url;
}

std::string public_url() {
  const auto given = setting("SANDLOT_PUBLIC_URL");
  if (!given) return {};
  if (auto origin = server::parse_origin(*given)) return *std::move(origin);
  throw InvalidInput("SANDLOT_PUBLIC_URL must be http:// or https://, a host and perhaps a port",
                     "for example https://sandlot.example.com; Sandlot cannot be served below a path");
}

server::LogLevel log_level(bool is_team) {
  if (const Node level = setting_node("SANDLOT_LOG_LEVEL"))
    return static_cast<server::LogLevel>(level.choice("level", server::log_level_names()));
  return is_team ? server::LogLevel::info : server::LogLevel::off;
}

}  // namespace

Option team_option() { return {"--team", "", "Be a shared server: take DATABASE_URL and REDIS_URL, log, and drain"}; }

server::Settings read_server_settings(const Arguments& arguments) {
  const bool is_team = arguments.has("--team");
  server::Settings settings{.is_team = is_team};
  settings.database_url = store_url("SANDLOT_DATABASE_URL", "DATABASE_URL", is_team, "postgresql postgres");
  settings.history_retention = history_retention();
  settings.redis_url = store_url("SANDLOT_REDIS_URL", "REDIS_URL", is_team, "redis rediss");
  settings.redis_ca_file = setting("SANDLOT_REDIS_CA_FILE").value_or("");
  settings.redis_cache_worlds = whole_setting("SANDLOT_REDIS_CACHE_WORLDS", 1, 100'000'000);
  if (const auto mebibytes = whole_setting("SANDLOT_REDIS_CACHE_MIB", 1, 100'000'000))
    settings.redis_cache_bytes = static_cast<std::size_t>(*mebibytes) << 20U;
  settings.public_url = public_url();
  settings.log_level = log_level(is_team);
  settings.drain_delay = duration_setting("SANDLOT_DRAIN_DELAY").value_or(0s);
  settings.drain_timeout = duration_setting("SANDLOT_DRAIN_TIMEOUT").value_or(is_team ? 20s : 0s);
  read_access_settings(arguments, settings);
  return settings;
}

}  // namespace sandlot::cli
