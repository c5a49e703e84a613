#include <string>

#include "scripts.hpp"
#include "suites.hpp"

namespace bench {

void measure_pytest(const Setup& setup, Scorecard& card) {
  card.under("A fresh acme for a pytest test", std::stod(run_script(setup, "pytest_world.py")), 5, "ms");
}

}  // namespace bench
