#include "transfer.h"

#include "app/system/failure.h"
#include "http_errors.h"
#include "url.h"

namespace loopscope {

namespace {

constexpr qsizetype maxErrorBody = 16L * 1024;
constexpr qsizetype maxMessageLength = 500;

double toSeconds(Duration time)
{
    return std::chrono::duration<double>(time).count();
}

} // namespace

void initializeNetworking()
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

template <class T> T Transfer::info(CURLINFO which) const
{
    T value{};
    curl_easy_getinfo(m_easy.get(), which, &value);
    return value;
}

Transfer::Transfer(const Exchange &exchange, long bufferSize)
    : m_request(exchange.request), m_receiver(*exchange.receiver),
      m_multi(curl_multi_init(), &curl_multi_cleanup), m_easy(curl_easy_init(), &curl_easy_cleanup)
{
    if (!m_multi || !m_easy)
        throw Failure(tr("libcurl could not start a request."));
    configure(bufferSize);
}

Transfer::~Transfer()
{
    curl_multi_remove_handle(m_multi.get(), m_easy.get());
}

void Transfer::configure(long bufferSize)
{
    const auto set = [this](CURLoption option, auto value) {
        curl_easy_setopt(m_easy.get(), option, value);
    };
    set(CURLOPT_URL, m_request.url.toEncoded().constData());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
    set(CURLOPT_FOLLOWLOCATION, m_request.followRedirects ? 1L : 0L);
    set(CURLOPT_MAXREDIRS, HttpErrors::maxRedirects);
    set(CURLOPT_USERAGENT, "Loopscope/" LOOPSCOPE_VERSION);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_BUFFERSIZE, bufferSize);
    set(CURLOPT_ERRORBUFFER, m_errorText.data());
    set(CURLOPT_WRITEFUNCTION, &Transfer::onData);
    set(CURLOPT_WRITEDATA, this);
    // libcurl's own limit would run on through a pause. Ours covers connecting too.
    set(CURLOPT_CONNECTTIMEOUT, 20L * 24 * 60 * 60);
    set(CURLOPT_QUICK_EXIT, 1L); // or a cancel would wait for a name lookup to end
#if CURL_AT_LEAST_VERSION(8, 20, 0)
    // From this version on, the lookups belong to the multi handle.
    curl_multi_setopt(m_multi.get(), CURLMOPT_QUICK_EXIT, 1L);
#endif
    if (m_request.acceptCompressed)
        set(CURLOPT_ACCEPT_ENCODING, "");
    if (m_request.bypassProxy)
        set(CURLOPT_PROXY, "");
    const QByteArray bundle = certificateBundle();
    set(CURLOPT_CAINFO, bundle.isEmpty() ? nullptr : bundle.constData());
}

// Empty if the system's folder of certificates will do. That is read as needed, whereas parsing the
// same certificates as a bundle would hold the UI thread for 30 ms in each non-blocking request.
QByteArray Transfer::certificateBundle() const
{
    const QByteArray systemBundle = info<const char *>(CURLINFO_CAINFO);
    QByteArray bundle = systemBundle;
    // The variables that the curl program honours and the library does not.
    for (const char *variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
        if (!qEnvironmentVariableIsEmpty(variable))
            bundle = qgetenv(variable);
    }
    return bundle == systemBundle && info<const char *>(CURLINFO_CAPATH) ? QByteArray() : bundle;
}

void Transfer::start()
{
    curl_multi_add_handle(m_multi.get(), m_easy.get());
}

bool Transfer::advance(CURLMcode code, Job &job)
{
    if (m_receiverError)
        std::rethrow_exception(m_receiverError);
    if (code != CURLM_OK)
        fail(HttpErrors::forCode(host(), CURLE_FAILED_INIT, curl_multi_strerror(code)));
    if (m_bodyBegun)
        job.report(m_progress);

    m_time.check(Clock::now());
    int queued = 0;
    if (const CURLMsg *message = curl_multi_info_read(m_multi.get(), &queued)) {
        conclude(message->data.result);
        return true;
    }
    const TimeLimits &limits = m_request.limits;
    if (limits.total && m_time.isOverTotal())
        fail(tr("Stopped after %1 s, the limit on the UI thread. Try it on a worker.")
                 .arg(toSeconds(*limits.total)));
    if (m_time.isSilentTooLong())
        fail(tr("The transfer stalled: %1 sent nothing for %2 s.")
                 .arg(host(), QString::number(toSeconds(limits.silence))));
    return false;
}

void Transfer::excuseSilence()
{
    const TimePoint now = Clock::now();
    m_time.heard(now);
    m_time.check(now);
}

std::size_t Transfer::onData(char *data, std::size_t size, std::size_t count, void *self)
{
    auto *transfer = static_cast<Transfer *>(self);
    try {
        transfer->receive({data, static_cast<qsizetype>(size * count)});
    } catch (...) {
        transfer->m_receiverError = std::current_exception();
        return 0;
    }
    return transfer->m_errorBody.size() < maxErrorBody ? size * count : 0;
}

void Transfer::receive(QByteArrayView data)
{
    if (m_bodyBegun || statusIsSuccess()) {
        beginBody();
        m_receiver.write(data);
        m_progress.done += data.size();
    } else {
        m_errorBody += data;
    }
    m_time.heard(Clock::now()); // after the write, since a slow disk is not the server's silence
}

void Transfer::beginBody()
{
    if (std::exchange(m_bodyBegun, true))
        return;
    HttpHead head{currentUrl(), std::nullopt, header("Content-Disposition")};
    // The length of a compressed body says nothing of what the receiver gets.
    const bool unpacked = m_request.acceptCompressed && !header("Content-Encoding").isEmpty();
    if (const auto length = info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
        length >= 0 && !unpacked)
        head.length = length;
    m_progress.total = head.length.value_or(0);
    m_receiver.begin(head);
}

bool Transfer::statusIsSuccess() const
{
    const auto status = info<long>(CURLINFO_RESPONSE_CODE);
    return status / 100 == 2 && status != 206;
}

void Transfer::conclude(CURLcode code)
{
    // An error status says more than the trouble that its body met.
    const auto status = info<long>(CURLINFO_RESPONSE_CODE);
    if (status >= 400 || (code == CURLE_OK && !statusIsSuccess()))
        fail(HttpErrors::forStatus(host(), status, m_errorBody, !header("Location").isEmpty()));

    if (code != CURLE_OK) {
        QString detail = m_errorText[0] != '\0' ? m_errorText.data() : curl_easy_strerror(code);
        if (const auto error = info<long>(CURLINFO_OS_ERRNO);
            code == CURLE_COULDNT_CONNECT && error != 0)
            detail = qt_error_string(static_cast<int>(error)) + " (" + detail + ')';
        fail(HttpErrors::forCode(host(), code, detail));
    }
    beginBody(); // an empty body has not begun yet
}

void Transfer::fail(const QString &message) const
{
    // Redacted before it is cut, or half a secret could slip through.
    throw Failure(Secrets(m_request.url).redact(message).left(maxMessageLength));
}

QUrl Transfer::currentUrl() const
{
    const QUrl url = QUrl::fromEncoded(info<const char *>(CURLINFO_EFFECTIVE_URL));
    return isWebUrl(url) ? url : m_request.url;
}

QString Transfer::host() const
{
    return currentUrl().adjusted(QUrl::RemoveUserInfo).authority();
}

QByteArray Transfer::header(const char *name) const
{
    curl_header *found = nullptr;
    const CURLHcode code = curl_easy_header(m_easy.get(), name, 0, CURLH_HEADER, -1, &found);
    return code == CURLHE_OK ? QByteArray(found->value) : QByteArray();
}

} // namespace loopscope
