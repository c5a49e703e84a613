#pragma once

#include <string>
#include <vector>

#include "suites.hpp"

namespace bench {

/// What a Python script of this folder prints. It has SANDLOT_BIN, and may import the dashboard tests' helpers. Throws
/// if it fails.
std::string run_script(const Setup& setup, const std::string& name, const std::vector<std::string>& arguments = {});

/// From opening an address in Chromium until an element that fits the CSS selector has been drawn.
double milliseconds_to_open(const Setup& setup, const std::string& address, const std::string& selector);

/// An address that signs in and opens a view, such as "/runs?last=50".
std::string view_address(const ServerProcess& server, const std::string& view);

}  // namespace bench
