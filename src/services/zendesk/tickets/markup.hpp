#pragma once

#include <string>
#include <string_view>

#include "services/zendesk/session.hpp"

namespace sandlot::zendesk {

std::string text_to_html(std::string_view text);

enum class Markup : bool { text, html };
/// Fills in `{{ticket.requester.first_name}}` and the like. Other Liquid that Zendesk would render is unsupported.
std::string fill_placeholders(const Session& session, const Value& ticket, std::string_view text, Markup markup);

}  // namespace sandlot::zendesk
