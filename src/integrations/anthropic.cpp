#include "integrations/anthropic.hpp"

#include <fmt/core.h>

#include <chrono>
#include <optional>

#include "base/text.hpp"
#include "integrations/api.hpp"
#include "value/json.hpp"

namespace sandlot::integrations {
namespace {

constexpr int max_answer_tokens = 2048;

/// As Anthropic's own SDKs do.
std::optional<Duration> wait_after(const Answer& answer, int failures) {
  const std::string_view advice = answer.header("x-should-retry");
  const bool may_pass =
      answer.is_passing_failure() || answer.status == 408 || answer.status == 409 || answer.status == 429;
  if (advice == "false" || (advice != "true" && !may_pass)) return {};
  return answer.retry_after().value_or(backoff(std::chrono::milliseconds(500), failures));
}

/// JSON has angle brackets only inside strings, where an escape means the same.
std::string framed(const Value& material) {
  const std::string json = replace_all(replace_all(to_json(material), "<", "\\u003c"), ">", "\\u003e");
  return fmt::format("<material>\n{}\n</material>", json);
}

}  // namespace

std::string ask(const Model& model, std::string_view instructions, const Value& material) {
  const Api api{.vendor = "Anthropic",
                .url = model.url,
                .headers = {{"x-api-key", model.key}, {"anthropic-version", "2023-06-01"}},
                .terms = model.terms,
                .retries = 2,
                .wait_after = wait_after,
                .complaint = [](const Value& body) { return body["error"]["message"].string(); }};
  const Value request =
      Value::object({{"model", model.name},
                     {"max_tokens", max_answer_tokens},
                     {"system", instructions},
                     {"messages", Value::list({Value::object({{"role", "user"}, {"content", framed(material)}})})}});
  const Value message = api.require(api.call("POST", "/v1/messages", request), "ask the model");
  if (message["stop_reason"] != "end_turn") {
    throw ApiFailure(fmt::format("the model did not finish its answer (stop_reason {})",
                                 abbreviate(to_json(message["stop_reason"]), 60)));
  }
  std::string text;
  for (const Value& block : message["content"].items()) {
    if (block["type"] == "text") text += block["text"].text();
  }
  if (trim(text).empty()) throw ApiFailure("the model's answer is empty");
  return std::string(trim(text));
}

}  // namespace sandlot::integrations
