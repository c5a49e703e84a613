#pragma once

#include <span>
#include <vector>

#include "process/descriptor.hpp"

/// Passes up to eight descriptors, with one byte, to the process at the other end of a Unix socket.
namespace sandlot::process {

/// False if it fails, and errno has the cause.
bool send_parcel(int socket, std::span<const int> descriptors);

/// Waits for the next byte. Empty if it came alone, or if the other end has gone. They are closed on exec.
std::vector<Descriptor> receive_parcel(int socket);

}  // namespace sandlot::process
