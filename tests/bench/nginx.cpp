#include "nginx.h"

#include <QDir>
#include <QTcpServer>

#include <stdexcept>

namespace loopscope::bench {

namespace {

constexpr auto configuration = R"(
    daemon off; master_process off; pid nginx.pid; events {}
    http {
        access_log off; sendfile on;
        client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
        uwsgi_temp_path .; scgi_temp_path .;
        server { listen 127.0.0.1:%1; root .; }
    })";

quint16 freePort()
{
    QTcpServer server;
    server.listen(QHostAddress::LocalHost);
    return server.serverPort();
}

} // namespace

void execute(const QString &program, const QStringList &arguments)
{
    QProcess process;
    process.start(program, arguments);
    if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit ||
        process.exitCode() != 0)
        throw std::runtime_error(program.toStdString() +
                                 " failed: " + process.readAllStandardError().toStdString());
}

Nginx::Nginx() : m_folder(QDir::current().filePath("nginx-XXXXXX"))
{
    execute("dd", {"if=/dev/urandom", "of=" + m_folder.filePath("original"), "bs=1M", "count=1024",
                   "conv=fsync"});
    const quint16 port = freePort();
    m_url = QStringLiteral("http://127.0.0.1:%1/original").arg(port);
    if (QFile file(m_folder.filePath("nginx.conf")); file.open(QIODevice::WriteOnly))
        file.write(QString(configuration).arg(port).toUtf8());
    m_process.start("/usr/sbin/nginx", {"-p", m_folder.path(), "-c", "nginx.conf", "-e", "stderr"});
    execute("curl", {"--fail", "--head", "--retry", "5", "--retry-connrefused", m_url});
}

Nginx::~Nginx()
{
    m_process.terminate();
    m_process.waitForFinished();
}

void Nginx::checkAndRemoveCopy() const
{
    execute("cmp", {m_folder.filePath("original"), target()});
    QFile::remove(target());
    execute("sync", {"--file-system", m_folder.path()}); // or the next run would pay for this
}

} // namespace loopscope::bench
