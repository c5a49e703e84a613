#include <fmt/core.h>

#include "base/percent.hpp"
#include "services/common/rest/api.hpp"
#include "value/plain_text.hpp"

namespace sandlot::rest {

Reply reply(int status, Value body) {
  Reply answer(std::move(body));
  answer.status = status;
  return answer;
}

Reply no_content(int status) {
  Reply answer = reply(status, {});
  answer.text = "";
  return answer;
}

std::string service_url(std::string_view service, std::string_view path) {
  return fmt::format("{}/{}{}", base_url_placeholder, service, path);
}

std::string query_string(const Value& query) {
  std::string text;
  const auto add = [&](const Value& name, const Value& value) {
    if (value.is_null()) return;
    text += fmt::format("{}{}={}", text.empty() ? '?' : '&', percent_encode(name.text()),
                        percent_encode(plain_text(value)));
  };
  for (const auto& [name, value] : query.members()) {
    if (!value.is_list()) add(name, value);
    for (const Value& item : value.items()) add(name, item);
  }
  return text;
}

std::string own_url(std::string_view service, const Context& context, const Value& changes) {
  return service_url(service, context.notes["path"].text()) + query_string(context.notes["query"].with(changes));
}

}  // namespace sandlot::rest
