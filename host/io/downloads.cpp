#include "host/io/downloads.hpp"

#include <fmt/format.h>

namespace firn {
namespace {

// An answer is one of these marks, and then the bytes or the URL that lacked them.
constexpr char present = '+';
constexpr char absent = '-';
constexpr char doubted = '?';

}  // namespace

std::optional<std::string> recall_download(const std::string& entry, const Context& context) {
  const auto& unkept = context.network.ledger->unkept;
  return unkept.contains(entry) ? unkept.at(entry) : context.cache.load(entry, context.report);
}

void keep_download(const std::string& entry, const std::string& bytes, const Context& context) {
  if (!context.cache.store(entry, bytes, context.report)) context.network.ledger->unkept[entry] = bytes;
}

void require_network(const std::string& missing, const Context& context) {
  if (!context.network.settings.offline) return;
  throw NotCached(
      fmt::format("--offline was given, and the cache{} lacks {}; where there is a network, run: {}",
                  context.cache.folder().empty() ? "" : " " + context.cache.folder().string(), missing,
                  context.network.fetch_command));
}

void revise(const Remote& remote, const std::string& bytes, const Context& context) {
  keep_download(remote.entry, present + bytes, context);
}

std::optional<std::string> recall_or_ask(const Remote& remote, const Context& context,
                                         const std::function<std::optional<std::string>()>& ask) {
  const NetworkSettings& network = context.network.settings;
  if (const std::optional<std::string> answer = recall_download(remote.entry, context)) {
    if (answer->starts_with(present)) return answer->substr(1);
    if (network.offline || (*answer == absent + remote.url && !network.recheck)) return std::nullopt;
  }
  require_network(remote.title, context);
  std::optional<std::string> bytes = ask();
  keep_download(remote.entry,
                bytes ? present + *bytes : (remote.is_surely_absent() ? absent : doubted) + remote.url,
                context);
  return bytes;
}

}  // namespace firn
