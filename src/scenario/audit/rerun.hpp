#pragma once

#include "scenario/audit/mutation.hpp"
#include "world/pipeline.hpp"

namespace sandlot::audit {

/// The trial as it would have gone with the mutation, or with none for null, had the agent made its other calls all the
/// same. Those get the ids that records now have, and one that needs a record which was never made is left out. Each
/// meets the fault that it met before.
Evidence rerun(const Evidence& passed, const Mutation* mutation);

/// A call that no fault counts.
Outcome perform_without_faults(const World& world, const Call& call);

/// The call with other arguments, and with what its service derives from those.
Call with_arguments(Call call, Value args);

}  // namespace sandlot::audit
