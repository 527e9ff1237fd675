#pragma once

#include <stdexcept>

#define FIRN_API __attribute__((visibility("default")))

namespace firn {

/// Something the user gave is wrong. The message names the cause and the remedy; the exit code is 2.
class FIRN_API InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace firn
