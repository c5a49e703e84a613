#include <algorithm>

#include "base/text.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/wire/wire.hpp"

namespace sandlot::github {
namespace {

constexpr auto npos = std::string_view::npos;

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != npos; });
}

/// Within other text a token must also be long, so that a word like "highs_and_lows" is not taken for one.
bool holds_token(std::string_view value, std::string_view prefix) {
  constexpr std::size_t least_length = 30;
  const auto fits = [](char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_'; };
  for (auto at = value.find(prefix); at != npos; at = value.find(prefix, at + 1)) {
    const std::string_view start = value.substr(at, least_length);
    if (at == 0 || (start.size() == least_length && std::ranges::all_of(start, fits))) return true;
  }
  return false;
}

}  // namespace

std::string token_prefix(const Actor& actor) {
  if (!actor.grant.is_null()) return "ghs_";
  return is_classic(actor) ? "ghp_" : "github_pat_";
}

Variables environment(const Access& access) {
  return {{"GITHUB_API_URL", access.root_url},
          {"GITHUB_GRAPHQL_URL", access.root_url + "/graphql"},
          {"GITHUB_TOKEN", access.token({})},
          {"GITHUB_WEBHOOK_SECRET", access.secret}};
}

bool is_real_credential(std::string_view name, std::string_view value) {
  const std::string words = "_" + to_upper(name) + "_";
  if (contains_any(words, {"_GITHUB_", "_GH_", "_GHE_"}) &&
      contains_any(words, {"TOKEN", "SECRET", "PASSWORD", "_PAT_", "_KEY_", "_PEM_", "API_URL", "GRAPHQL_URL"})) {
    return true;
  }
  if (contains_any(words, {"_ACTIONS_RUNTIME_TOKEN_", "_ACTIONS_ID_TOKEN_"})) return true;
  for (const char* prefix : {"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}) {
    if (holds_token(value, prefix)) return true;
  }
  return false;
}

}  // namespace sandlot::github
