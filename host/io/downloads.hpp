// Downloads in the cache. They are filed by what they are, not by where they came from, so any mirror fills
// it.
#pragma once

#include "firn/errors.hpp"
#include "host/io/context.hpp"

namespace firn {

/// Offline, the cache lacks something.
class NotCached : public InputError {
 public:
  using InputError::InputError;
};

/// Something that a server may or may not have.
struct Remote {
  std::string entry;  ///< its name in the cache
  std::string url;
  std::string title;  ///< its name in messages
  /// Asked after a 404. Unless it says yes, the server is asked again by the next run that is online.
  std::function<bool()> is_surely_absent = [] { return false; };
};

/// What the cache holds for it, or else what `ask` gets, which is then kept; none if it does not exist.
std::optional<std::string> recall_or_ask(const Remote& remote, const Context& context,
                                         const std::function<std::optional<std::string>()>& ask);
/// Replaces that answer.
void revise(const Remote& remote, const std::string& bytes, const Context& context);

std::optional<std::string> recall_download(const std::string& entry, const Context& context);
/// In memory, if there is no cache that can be written.
void keep_download(const std::string& entry, const std::string& bytes, const Context& context);

/// Offline, it refuses with the command that fetches what is missing.
void require_network(const std::string& missing, const Context& context);

}  // namespace firn
