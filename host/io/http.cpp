#include "host/io/http.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <list>
#include <memory>
#include <thread>

#include "firn/errors.hpp"
#include "host/io/gdal.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

constexpr long slowest_bytes_per_s = 100;
constexpr long most_redirects = 10;

struct Response {
  long status = 0;
  std::string fault;  ///< why the transfer broke off; empty if it did not
  std::string body;
  std::size_t most_bytes = 0;
  std::string content_range;
  double retry_after_s = 0;
  bool is_html = false;
};

std::string user_agent(const NetworkOptions& network) {
  const std::string contact = contact_of(network);
  return "firn/" FIRN_VERSION + (contact.empty() ? "" : " (" + contact + ")");
}

std::size_t receive(const char* bytes, std::size_t, std::size_t count, Response* response) {
  response->body.append(bytes, count);
  return response->body.size() <= response->most_bytes ? count : 0;
}

/// `range` is null for the whole file.
Response request(const std::string& url, const NetworkOptions& network, const char* range,
                 std::size_t most_bytes) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!curl) throw std::bad_alloc();
  Response response{.most_bytes = most_bytes};
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(curl.get(), option, value); };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_RANGE, range);
  set(CURLOPT_USERAGENT, user_agent(network).c_str());
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, most_redirects);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, long{network.timeout_s});
  set(CURLOPT_LOW_SPEED_TIME, long{network.timeout_s});
  set(CURLOPT_LOW_SPEED_LIMIT, slowest_bytes_per_s);
  set(CURLOPT_WRITEFUNCTION, &receive);
  set(CURLOPT_WRITEDATA, &response);
  // GDAL reads the tiles' blocks, so its proxy and its certificates serve here too.
  start_gdal();
  for (const auto& [option, name] : {std::pair{CURLOPT_PROXY, "GDAL_HTTP_PROXY"},
                                     {CURLOPT_PROXYUSERPWD, "GDAL_HTTP_PROXYUSERPWD"},
                                     {CURLOPT_CAINFO, "SSL_CERT_FILE"},
                                     {CURLOPT_CAINFO, "CURL_CA_BUNDLE"}}) {
    if (const char* value = CPLGetConfigOption(name, nullptr)) set(option, value);
  }

  if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK)
    response.fault = curl_easy_strerror(code);
  curl_off_t wait_s = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &response.status);
  curl_easy_getinfo(curl.get(), CURLINFO_RETRY_AFTER, &wait_s);
  response.retry_after_s = static_cast<double>(wait_s);  // libcurl reads it as seconds or as a date
  const char* type = nullptr;
  curl_easy_getinfo(curl.get(), CURLINFO_CONTENT_TYPE, &type);
  response.is_html = type != nullptr && std::string_view(type).starts_with("text/html");
  if (curl_header* header = nullptr;
      curl_easy_header(curl.get(), "Content-Range", 0, CURLH_HEADER, -1, &header) == CURLHE_OK)
    response.content_range = header->value;
  return response;
}

/// Nothing that firn asks for is a page, but a proxy or a hotel's portal sends one with status 200.
void refuse_web_page(const Response& response) {
  constexpr std::size_t opening_bytes = 500;
  const std::string opening =
      lower_case(trimmed(replaced(response.body.substr(0, opening_bytes), "\xEF\xBB\xBF", "")));
  if (response.status < 400 && opening.starts_with('<') && (opening.size() > 1 || response.is_html))
    throw PassingFault("a web page came in place of the data, as from a proxy or a network's login");
}

/// False for a 404.
bool exists(const std::string& url, const Response& response) {
  const long status = response.status;
  if (status == 404) return false;
  if (status < 400 && !response.fault.empty()) throw PassingFault(response.fault);
  if (status < 400) return true;
  if (status == 408 || status == 429 || status >= 500)
    throw PassingFault(fmt::format("HTTP {}", status), response.retry_after_s);
  throw std::runtime_error(
      fmt::format("{} was refused with HTTP {}; check the url.* settings and any proxy, and say who you are "
                  "with `contact`",
                  url, status));
}

}  // namespace

void with_retries(const std::string& url, const NetworkOptions& network,
                  const std::function<void()>& attempt) {
  constexpr double longest_backoff_s = 60;
  constexpr double longest_asked_wait_s = 600;
  if (network.offline) throw InputError(fmt::format("`offline` forbids reading {}; leave it out", url));
  start_gdal();
  const std::string timeout = std::to_string(network.timeout_s);
  std::list<CPLConfigOptionSetter> options;
  for (const auto& [name, value] :
       std::map<std::string, std::string>{{"GDAL_HTTP_CONNECTTIMEOUT", timeout},
                                          {"GDAL_HTTP_LOW_SPEED_TIME", timeout},
                                          {"GDAL_HTTP_LOW_SPEED_LIMIT", std::to_string(slowest_bytes_per_s)},
                                          {"GDAL_HTTP_MAX_RETRY", "0"},
                                          {"GDAL_HTTP_USERAGENT", user_agent(network)},
                                          {"GDAL_DISABLE_READDIR_ON_OPEN", "EMPTY_DIR"},
                                          {"GDAL_PAM_ENABLED", "NO"}}) {
    options.emplace_back(name.c_str(), value.c_str(), false);
  }
  for (int retry = 0;; ++retry) {
    try {
      attempt();
      return;
    } catch (const PassingFault& fault) {
      if (fault.wait_s > longest_asked_wait_s) {
        throw std::runtime_error(fmt::format(
            "{} failed ({}), and its server asks for a wait of {:.0f} minutes; try again after that", url,
            fault.what(), std::ceil(fault.wait_s / 60)));
      }
      if (retry == network.retries) {
        throw std::runtime_error(
            fmt::format("{} failed {} times ({}); what arrived whole is kept, so try again later, or check "
                        "the network and "
                        "the url.* settings",
                        url, retry + 1, fault.what()));
      }
      std::this_thread::sleep_for(std::chrono::duration<double>(
          std::max(fault.wait_s, std::min(longest_backoff_s, network.backoff_s * std::exp2(retry)))));
    }
  }
}

std::optional<double> remote_size_bytes(const std::string& url, const NetworkOptions& network) {
  constexpr std::size_t longest_error_page_bytes = 100'000;
  const Response response = request(url, network, "0-0", longest_error_page_bytes);
  refuse_web_page(response);
  if (response.content_range.empty() && response.status < 400 && response.body.size() > 1) {
    throw std::runtime_error(
        fmt::format("the server of {} does not take range requests; use a mirror that does", url));
  }
  if (!exists(url, response)) return std::nullopt;
  return number_in(split(response.content_range, "/").back()).value_or(0);
}

std::optional<std::string> http_get(const std::string& url, const NetworkOptions& network,
                                    const std::function<void(const std::string&)>& check) {
  std::optional<std::string> body;
  with_retries(url, network, [&] {
    Response response = request(url, network, nullptr, largest_download_bytes);
    if (!exists(url, response)) return;
    refuse_web_page(response);
    if (check) check(response.body);
    body = std::move(response.body);
  });
  return body;
}

std::string contact_of(const NetworkOptions& network) {
  return network.contact.empty() ? split(CPLGetConfigOption("FIRN_CONTACT", ""), "\r\n").front()
                                 : network.contact;
}

std::string url_text(const std::string& text) {
  const std::unique_ptr<char, decltype(&curl_free)> escaped(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  return escaped.get();
}

bool is_web_address(const std::string& text) {
  return text.starts_with("https://") || text.starts_with("http://");
}

}  // namespace firn
