#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "value/value.hpp"

namespace bench {

/// The cores that the calling thread may run on.
std::vector<unsigned> usable_cores();
/// Confines the calling thread, and the processes that it starts from now on.
void pin_to(const std::vector<unsigned>& cores);

double resident_bytes(pid_t process);

/// A program that runs until this is destroyed.
class Process {
 public:
  /// The first word is its path. `environment` has NAME=VALUE, and is all that it gets.
  Process(std::vector<std::string> words, std::vector<std::string> environment);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  double resident_bytes() const;
  double peak_resident_bytes() const;
  /// Of all its threads since it started, in the kernel too.
  double cpu_seconds() const;

 protected:
  /// Of its standard output.
  std::string read_line() const;

 private:
  pid_t pid_ = 0;
  int output_ = -1;
};

/// `sandlot serve ARGUMENTS` on a free port, from the moment that it accepts requests to destruction.
class ServerProcess : public Process {
 public:
  ServerProcess(const std::string& binary, const std::string& data_folder, const std::vector<std::string>& arguments,
                std::vector<std::string> environment = {});

  /// `{url, token, world}`.
  const sandlot::Value& announcement() const { return announcement_; }

 private:
  sandlot::Value announcement_;
};

}  // namespace bench
