#pragma once

#include "services/jira/endpoints.hpp"

namespace sandlot::jira {

Endpoints search_endpoints();
Endpoints filter_endpoints();

/// Jira still describes /search, but answers it with 410. For a call that has been routed.
void refuse_removed_search(Call& call);

}  // namespace sandlot::jira
