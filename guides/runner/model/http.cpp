#include "guides/runner/model/http.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include <curl/curl.h>

#include "base/strings.hpp"

namespace guide {
namespace {

constexpr size_t max_reply_bytes = size_t{16} << 20;

size_t collect_body(char* data, size_t /*unit*/, size_t count, void* sink) {
  auto& body = *static_cast<std::string*>(sink);
  if (body.size() + count > max_reply_bytes) return 0;
  body.append(data, count);
  return count;
}

int stop_if_aborted(void* /*context*/, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return waits_are_aborted() ? 1 : 0;
}

/// Providers give retry-after-ms because Retry-After can only hold whole seconds, so that one counts first.
Seconds wait_asked_for(CURL* curl) {
  curl_header* header = nullptr;
  if (curl_easy_header(curl, "retry-after-ms", 0, CURLH_HEADER, -1, &header) == CURLHE_OK) {
    const auto milliseconds = base::parse_number<double>(header->value);
    if (milliseconds && *milliseconds >= 0 && std::isfinite(*milliseconds))
      return Seconds(*milliseconds / 1000);
  }
  curl_off_t seconds = 0;
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
  return Seconds(static_cast<double>(seconds));
}

}  // namespace

HttpReply post_json(const std::string& url, const std::vector<std::string>& headers, const std::string& body,
                    Deadline deadline) {
  static const CURLcode ready = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  if (ready != CURLE_OK || !handle) throw std::runtime_error("libcurl did not start");

  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> list(
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
  for (const auto& header : headers) curl_slist_append(list.get(), header.c_str());
  curl_slist_append(list.get(), "Expect:");  // Or a large body waits for "100 Continue".

  HttpReply reply;
  CURL* curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "shell-registry-guide");
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list.get());
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, stop_if_aborted);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS,
                   std::max(1L, static_cast<long>(deadline.left().count() * 1000) + 1));

  switch (const CURLcode code = curl_easy_perform(curl)) {
    case CURLE_OK:
      break;
    case CURLE_OPERATION_TIMEDOUT:
      throw deadline.missed("the provider");
    case CURLE_ABORTED_BY_CALLBACK:
      throw Aborted();
    case CURLE_WRITE_ERROR:
      throw std::runtime_error("the provider's reply is over " + std::to_string(max_reply_bytes >> 20) +
                               " MiB");
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      throw ConnectionLost(std::string("no reply from the provider: ") + curl_easy_strerror(code));
    default:
      throw std::runtime_error(std::string("no reply from the provider: ") + curl_easy_strerror(code));
  }
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  reply.retry_after = wait_asked_for(curl);
  return reply;
}

}  // namespace guide
