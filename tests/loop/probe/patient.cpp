// A Qt program that knows nothing of Loopscope and misbehaves to order. It prints how long each
// misdeed really took.

#include <QApplication>
#include <QDialog>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QMainWindow>
#include <QProcess>
#include <QPushButton>
#include <QTest>
#include <QThread>
#include <QTimer>

#include <csignal>
#include <cstdio>
#include <functional>
#include <map>

namespace {

void say(const QString &text)
{
    std::puts(qPrintable(text));
    std::fflush(stdout);
}

void timed(const std::function<void()> &misdeed)
{
    QElapsedTimer clock;
    clock.start();
    misdeed();
    say("took " + QString::number(static_cast<double>(clock.nsecsElapsed()) / 1e6));
}

void block()
{
    timed([] { QThread::msleep(300); });
}

void showDialog(QWidget &window, const std::function<void()> &meanwhile)
{
    QDialog dialog(&window);
    QTimer inner(&dialog);
    inner.setObjectName("inner");
    inner.setSingleShot(true);
    inner.callOnTimeout([&] {
        meanwhile();
        QTimer::singleShot(700, &dialog, &QDialog::accept);
    });
    inner.start(300);
    dialog.exec();
}

class Ant : public QObject {
public:
    static constexpr int count = 600;

    explicit Ant(QObject *parent) : QObject(parent) { setObjectName("ant"); }

protected:
    void customEvent(QEvent * /*event*/) override
    {
        if (m_seen++ == 0)
            m_clock.start();
        QThread::usleep(500);
        if (m_seen == count)
            say("took " + QString::number(static_cast<double>(m_clock.nsecsElapsed()) / 1e6));
    }

private:
    int m_seen = 0;
    QElapsedTimer m_clock;
};

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    QMainWindow window;
    window.setObjectName("MainWindow");
    auto *field = new QLineEdit(&window);
    auto *button = new QPushButton(&window);
    button->setObjectName("export");
    QObject::connect(button, &QPushButton::clicked, block);
    QObject::connect(field, &QLineEdit::textEdited, [] { QThread::msleep(60); });
    window.show();

    const std::map<QString, std::function<void()>> misdeeds{
        {"idle", [] {}},
        {"timer", block},
        {"button",
         [&] {
             QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {},
                               button->geometry().center());
         }},
        {"nested",
         [&] {
             timed([&] {
                 for (int count = 0; count < 5; ++count)
                     window.repaint();
                 QThread::msleep(300);
             });
         }},
        {"flood",
         [&] {
             QTimer::singleShot(50, [ant = new Ant(&window)] {
                 for (int count = 0; count < Ant::count; ++count)
                     QCoreApplication::postEvent(ant, new QEvent(QEvent::User));
             });
         }},
        {"modal", [&] { showDialog(window, [] {}); }},
        {"in-modal", [&] { showDialog(window, block); }},
        {"typing",
         [&] {
             field->setFocus();
             for (const char key : {'z', 'y', 'x'})
                 QTest::keyClick(window.windowHandle(), key);
         }},
        {"hang",
         [] {
             block();
             QThread::sleep(100);
         }},
        {"crash",
         [] {
             block();
             std::raise(SIGKILL);
         }},
        {"child", [] { QProcess::execute("env", {}); }},
    };

    QTimer autosave(&window);
    autosave.setObjectName("autosave");
    autosave.setSingleShot(true);
    autosave.callOnTimeout([&] {
        misdeeds.at(QApplication::arguments().at(1))();
        QTimer::singleShot(600, [] {
            say("ended");
            QApplication::exit(QApplication::arguments().value(2).toInt());
        });
    });
    autosave.start(300);
    return QApplication::exec();
}
