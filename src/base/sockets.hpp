#pragma once

#include <array>

/// Descriptors that are closed on exec, or -1 with the cause in errno.
namespace sandlot {

/// A stream socket that never blocks.
int open_stream_socket(int family);

int accept_connection(int listener);

/// Two stream sockets that are connected to each other.
std::array<int, 2> open_socket_pair();

}  // namespace sandlot
