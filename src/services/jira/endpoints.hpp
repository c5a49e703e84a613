#pragma once

#include <vector>

#include "services/common/rest/api.hpp"

/// The families of endpoints. One that names no scope needs `read:jira-work` or `write:jira-work`, and any member of a
/// body that is not required may be null. An anonymous caller, or one with a bad token, reaches those that are public.
namespace sandlot::jira {

using Endpoints = std::vector<rest::Endpoint>;

Endpoints issue_endpoints();
Endpoints transition_endpoints();
Endpoints metadata_endpoints();
Endpoints changelog_endpoints();
Endpoints comment_endpoints();
Endpoints worklog_endpoints();
Endpoints attachment_endpoints();
Endpoints link_endpoints();
Endpoints remote_link_endpoints();
Endpoints follower_endpoints();
Endpoints notification_endpoints();
Endpoints property_endpoints();
Endpoints project_endpoints();
Endpoints component_endpoints();
Endpoints version_endpoints();
Endpoints user_endpoints();
Endpoints group_endpoints();
Endpoints permission_endpoints();
Endpoints site_endpoints();

}  // namespace sandlot::jira
