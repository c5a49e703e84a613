#include "report/json.hpp"

#include "grade/record_json.hpp"
#include "value/json.hpp"

namespace sandlot::report {

std::string json(const RunRecord& run) { return to_pretty_json(record_value(run)); }

}  // namespace sandlot::report
