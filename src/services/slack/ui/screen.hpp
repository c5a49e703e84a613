#pragma once

#include <functional>

#include "world/service.hpp"

/// What a person has before them. A step narrows it with `channel`, `ts` and `text`.
namespace sandlot::slack {

using Choice = std::function<bool(const Value& surface)>;

/// The newest that is chosen, of the messages that the user can see and act on. Null if there is none.
Value find_message(const Context& context, const Value& user, const Choice& is_chosen);

/// The same of their modal, which covers all else, and then of those messages and their Home tab, newest first. A step
/// may also ask for one `surface`.
Value find_surface(const Context& context, const Value& user, const Choice& is_chosen);

}  // namespace sandlot::slack
