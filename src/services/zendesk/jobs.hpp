#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "services/zendesk/session.hpp"

namespace sandlot::zendesk {

/// What became of one item: `action` is "create", "update", "delete" or "merge".
Value job_result(std::string_view action, const Value& record);

/// Does a bulk job at once, and replies that it is queued. An item that is refused changes nothing and fails by itself,
/// which shows only in the job's results. An item is an id, or an object.
Reply run_job(const Session& session, std::string_view job_type, std::span<const Value> items,
              const std::function<Value(const Session&, const Value& item)>& work);

/// The reply for a job that is already done.
Reply queue_job(const Session& session, std::string_view job_type, std::vector<Value> results);

}  // namespace sandlot::zendesk
