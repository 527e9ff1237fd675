#include "host/io/http.hpp"

#include <cpl_http.h>
#include <fmt/format.h>

#include <list>
#include <thread>

#include "firn/errors.hpp"
#include "host/io/gdal.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

using Response = std::unique_ptr<CPLHTTPResult, decltype(&CPLHTTPDestroyResult)>;

std::string header_of(const Response& response, const char* name) {
  return trimmed(CSLFetchNameValueDef(response->papszHeaders, name, ""));
}

std::string fault_of(const Response& response) {
  if (response->pszErrBuf != nullptr) return response->pszErrBuf;
  return response->nStatus == 0 ? "" : "the transfer broke off";
}

/// 0 unless the server answered with an error.
int error_status(const Response& response) {
  const std::vector<std::string> words = split(fault_of(response), ":");
  return words.front() == "HTTP error code" ? static_cast<int>(number_in(words.back()).value_or(0)) : 0;
}

Response request(const std::string& url, const std::vector<const char*>& options) {
  CPLStringList list;
  for (const char* option : options) list.AddString(option);
  Response response(CPLHTTPFetch(url.c_str(), list.List()), CPLHTTPDestroyResult);
  if (!response) throw std::runtime_error(CPLGetLastErrorMsg());
  return response;
}

/// False for a 404.
bool exists(const std::string& url, const Response& response) {
  const int status = error_status(response);
  if (status == 404 || fault_of(response).empty()) return status != 404;
  if (status == 0) throw PassingFault(fault_of(response));
  if (status == 408 || status == 429 || status >= 500) {
    throw PassingFault(fmt::format("HTTP {}", status),
                       number_in(header_of(response, "Retry-After")).value_or(0));
  }
  throw std::runtime_error(
      fmt::format("{} was refused with HTTP {}; check the url.* settings and any proxy, and say who you are "
                  "with --contact",
                  url, status));
}

}  // namespace

void with_retries(const std::string& url, const NetworkSettings& network,
                  const std::function<void()>& attempt) {
  constexpr double longest_wait_s = 60;
  if (network.offline) throw InputError(fmt::format("--offline forbids reading {}; leave it out", url));
  start_gdal();
  const std::string timeout = std::to_string(network.timeout_s);
  const std::string agent =
      "firn/" FIRN_VERSION + (network.contact.empty() ? "" : " (" + network.contact + ")");
  std::list<CPLConfigOptionSetter> options;
  for (const auto& [name, value] :
       std::map<std::string, std::string>{{"GDAL_HTTP_CONNECTTIMEOUT", timeout},
                                          {"GDAL_HTTP_LOW_SPEED_TIME", timeout},
                                          {"GDAL_HTTP_LOW_SPEED_LIMIT", "100"},
                                          {"GDAL_HTTP_MAX_RETRY", "0"},
                                          {"GDAL_HTTP_USERAGENT", agent},
                                          {"GDAL_DISABLE_READDIR_ON_OPEN", "EMPTY_DIR"},
                                          {"GDAL_PAM_ENABLED", "NO"}}) {
    options.emplace_back(name.c_str(), value.c_str(), false);
  }
  for (int retry = 0;; ++retry) {
    try {
      attempt();
      return;
    } catch (const PassingFault& fault) {
      if (retry == network.retries) {
        throw std::runtime_error(
            fmt::format("{} failed {} times ({}); what arrived whole is kept, so try again later, or check "
                        "the network and "
                        "the url.* settings",
                        url, retry + 1, fault.what()));
      }
      std::this_thread::sleep_for(std::chrono::duration<double>(
          std::min(longest_wait_s, std::max(fault.wait_s, network.backoff_s * std::exp2(retry)))));
    }
  }
}

std::optional<double> remote_size_bytes(const std::string& url) {
  const Response response = request(url, {"HEADERS=Range: bytes=0-0", "MAX_FILE_SIZE=100000"});
  const std::string range = header_of(response, "Content-Range");
  if (range.empty() && error_status(response) == 0 && response->nDataLen > 1) {
    throw std::runtime_error(
        fmt::format("the server of {} does not take range requests; use a mirror that does", url));
  }
  if (!exists(url, response)) return std::nullopt;
  return number_in(split(range, "/").back()).value_or(0);
}

std::optional<std::string> http_get(const std::string& url, const NetworkSettings& network) {
  std::optional<std::string> body;
  with_retries(url, network, [&] {
    const Response response = request(url, {"MAX_FILE_SIZE=1000000000"});
    if (exists(url, response)) body.emplace(response->pabyData, response->pabyData + response->nDataLen);
  });
  return body;
}

std::string url_text(const std::string& text) {
  std::string escaped;
  for (const unsigned char byte : text)
    escaped +=
        std::isalnum(byte) != 0 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  return escaped;
}

bool is_web_address(const std::string& text) {
  return text.starts_with("https://") || text.starts_with("http://");
}

}  // namespace firn
