#include "services/google/frame/environment.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/frame/oauth.hpp"
#include "services/google/frame/service_account.hpp"
#include "services/google/frame/tokens.hpp"
#include "value/json.hpp"

namespace sandlot::google {
namespace {

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Clients send the grants of an "authorized_user" to Google whatever the file says. For the other type they heed
/// `token_url`. With `token` and `expiry`, the file also does as the token.json of Google's quickstarts.
Value user_credentials(const Access& access) {
  return Value::object({{"type", access.has_proxy ? "authorized_user" : "external_account_authorized_user"},
                        {"client_id", client_id},
                        {"client_secret", access.secret},
                        {"refresh_token", access.token(Value::list({refresh_scope}))},
                        {"token", access.token({})},
                        {"expiry", "2200-01-01T00:00:00Z"},
                        {"token_url", access.root_url + "/token"},
                        {"token_uri", access.root_url + "/token"}});
}

}  // namespace

Variables environment(const Access& access) {
  const std::string token = access.token({});
  return {{"GOOGLE_URL", access.root_url},
          {"GOOGLE_TOKEN", token},
          {"GOOGLE_OAUTH_ACCESS_TOKEN", token},
          {"GOOGLE_EMAIL", access.world != nullptr ? account_of(*access.world, agent_handle).email : ""},
          {"GOOGLE_TOKEN_URI", access.root_url + "/token"},
          {"GOOGLE_CLIENT_ID", client_id},
          {"GOOGLE_CLIENT_SECRET", access.secret},
          {"GOOGLE_REFRESH_TOKEN", access.token(Value::list({refresh_scope}))}};
}

Variables credential_files(const Access& access) {
  const Value key = service_account_key(access.token(Value::list({key_scope})), access.root_url + "/token");
  return {{"GOOGLE_APPLICATION_CREDENTIALS", to_pretty_json(key)},
          {"GOOGLE_USER_CREDENTIALS", to_pretty_json(user_credentials(access).with("project_id", project_id))}};
}

bool is_real_credential(std::string_view name, std::string_view value) {
  if (value.starts_with("ya29.") || value.starts_with("GOCSPX-") || value.starts_with("1//0")) return true;
  if (contains(value, ".gserviceaccount.com") && contains(value, "private_key")) return true;
  const std::string words = "_" + to_upper(name) + "_";
  const auto is_in_name = [&](std::string_view part) { return contains(words, part); };
  constexpr auto owners = std::to_array<std::string_view>(
      {"_GOOGLE_", "_GMAIL_", "_GDRIVE_", "_GCAL_", "_GSHEETS_", "_GSPREAD_", "_GCP_", "_GCLOUD_", "_CLOUDSDK_"});
  // An API key stays: it opens nobody's mail or files, and may be the key to the agent's model.
  constexpr auto secrets = std::to_array<std::string_view>({"_TOKEN_", "SECRET", "PASSWORD", "CREDENTIAL", "_CREDS_",
                                                            "PRIVATE_KEY", "SERVICE_ACCOUNT", "KEYFILE", "_SA_KEY"});
  return std::ranges::any_of(owners, is_in_name) && std::ranges::any_of(secrets, is_in_name);
}

}  // namespace sandlot::google
