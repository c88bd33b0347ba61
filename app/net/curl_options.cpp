#include "curl_options.h"

#include "http_errors.h"

namespace loopscope {

namespace {

// Applies the variables that the curl program honours and the library does not.
void setCertificates(CURL *easy)
{
    QByteArray bundle = qgetenv("CURL_CA_BUNDLE");
    if (bundle.isEmpty())
        bundle = qgetenv("SSL_CERT_FILE");
    const QByteArray folder = qgetenv("SSL_CERT_DIR");
    if (!bundle.isEmpty()) {
        curl_easy_setopt(easy, CURLOPT_CAINFO, bundle.constData());
        curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, bundle.constData());
    }
    if (!folder.isEmpty()) {
        curl_easy_setopt(easy, CURLOPT_CAPATH, folder.constData());
        curl_easy_setopt(easy, CURLOPT_PROXY_CAPATH, folder.constData());
    }

    // Left to us, the system's folder will do. That is read as needed, whereas parsing the same
    // certificates as a bundle would hold the UI thread for 30 ms in each non-blocking request.
    const char *systemFolder = nullptr;
    curl_easy_getinfo(easy, CURLINFO_CAPATH, &systemFolder);
    if (bundle.isEmpty() && folder.isEmpty() && systemFolder)
        curl_easy_setopt(easy, CURLOPT_CAINFO, nullptr);
}

// Otherwise a cancel would wait for a name lookup to end.
void abandonLookupsOnExit(CURL *easy, CURLM *multi)
{
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    // From 8.20 on, lookups belong to the multi handle. The library that we run with may be newer
    // than our headers, so CURLMOPT_QUICK_EXIT goes by its number.
    constexpr int multiQuickExit = 21;
    if (curl_version_info(CURLVERSION_NOW)->version_num >= CURL_VERSION_BITS(8, 20, 0))
        curl_multi_setopt(multi, static_cast<CURLMoption>(multiQuickExit), 1L);
}

} // namespace

void setCurlOptions(CURL *easy, CURLM *multi, const HttpRequest &request)
{
    const auto set = [easy](CURLoption option, auto value) {
        curl_easy_setopt(easy, option, value);
    };
    set(CURLOPT_URL, request.url.toEncoded().constData());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
    set(CURLOPT_FOLLOWLOCATION, request.followRedirects ? 1L : 0L);
    set(CURLOPT_MAXREDIRS, HttpErrors::maxRedirects);
    set(CURLOPT_COOKIEFILE, ""); // cookies live in this handle, so through its redirects alone
    set(CURLOPT_USERAGENT, "Loopscope/" LOOPSCOPE_VERSION);
    set(CURLOPT_NOSIGNAL, 1L);
    // libcurl's own limit would run on through a pause. Ours covers connecting too.
    set(CURLOPT_CONNECTTIMEOUT, 20L * 24 * 60 * 60);
    if (request.acceptCompressed)
        set(CURLOPT_ACCEPT_ENCODING, "");
    if (request.bypassProxy)
        set(CURLOPT_PROXY, "");
    setCertificates(easy);
    abandonLookupsOnExit(easy, multi);
}

} // namespace loopscope
