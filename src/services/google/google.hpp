#pragma once

#include "world/service.hpp"

namespace sandlot::google {

/// Google Workspace: Gmail, Calendar, Drive, Sheets and Docs, behind one address and one token.
Service service();

}  // namespace sandlot::google
