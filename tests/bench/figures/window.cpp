// The real window, in this process.

#include "figures.h"
#include "tests/bench/nginx.h"
#include "widgets/live/threaded_window.h"

#include <QGuiApplication>
#include <QLineEdit>

#include <thread>

namespace loopscope::bench {

namespace {

/// Counts frames, and the longest wait for one. Any thread.
class Frames : public QObject {
public:
    void note()
    {
        const std::scoped_lock lock(m_mutex);
        const TimePoint now = Clock::now();
        if (m_count++ > 0)
            m_worstGap = std::max(m_worstGap, now - m_last);
        m_last = now;
    }

    void countLivePanel()
    {
        for (QWindow *window : QGuiApplication::allWindows()) {
            if (const auto *live = qobject_cast<ThreadedWindow *>(window))
                connect(live, &ThreadedWindow::frameShown, this, &Frames::note,
                        Qt::DirectConnection);
        }
    }

    /// The count and the worst gap since the last call.
    std::pair<int, double> take()
    {
        const std::scoped_lock lock(m_mutex);
        if (m_count < 2)
            throw std::runtime_error("nothing was drawn");
        return {std::exchange(m_count, 0), toMilliseconds(std::exchange(m_worstGap, {}))};
    }

protected:
    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        if (event->type() == QEvent::Paint)
            note();
        return false;
    }

private:
    std::mutex m_mutex;
    int m_count = 0;
    TimePoint m_last;
    Duration m_worstGap{};
};

} // namespace

void measureBlocks()
{
    Frames panel;
    ShownWindow shown;
    panel.countLivePanel();
    Duration truth{};
    shown.runner().session().loop().on("block", [&](const Event &event, Job &) {
        const TimePoint start = Clock::now();
        std::this_thread::sleep_for(
            std::chrono::milliseconds(std::any_cast<TaskInput>(event.details).target.toInt()));
        truth = Clock::now() - start;
        return "";
    });
    for (const QString length : {"100", "2000"}) {
        std::vector<double> blocked;
        std::vector<double> stalled;
        for (int round = 0; round < 5; ++round) {
            shown.runner().session().recorder()->clear();
            const Result result = shown.perform({"block", length, Mode::Sync});
            blocked.push_back(std::abs(toMilliseconds(result.blocked - truth)));
            stalled.push_back(std::abs(toMilliseconds(shown.totals().worstStall - truth)));
        }
        report("error of blocked time, " + length + " ms, worst of 5", std::ranges::max(blocked),
               "ms", "under 2");
        report("error of the stall, worst of 5", std::ranges::max(stalled), "ms", "under 2");
    }

    panel.take();
    const Duration frozen = shown.perform({"news", {}, Mode::Sync}).blocked;
    report("news on the UI thread, blocked", toMilliseconds(frozen), "ms", "about 2000");
    report("live panel meanwhile", panel.take().first * 1000 / toMilliseconds(frozen), "fps",
           "20 or more");
    report("news on a worker, blocked", toMilliseconds(shown.perform({"news"}).blocked), "ms",
           "under 1");
}

void measureFlood()
{
    constexpr Duration eventInterval = 10us;
    Frames panel;
    Frames pulse;
    ShownWindow shown;
    panel.countLivePanel();
    shown.window()
        .findChild<QWidget *>("typing")
        ->parentWidget()
        ->findChild<QWidget *>("pulse")
        ->installEventFilter(&pulse);
    shown.window().findChild<QLineEdit *>("logFilter")->setText("77");

    const TimePoint start = Clock::now();
    std::int64_t sent = 0;
    const TaskRequest hello{"hello", {}, Mode::Sync};
    Loop &loop = shown.runner().session().loop();
    loop.every(1ms, [&] {
        for (int room = 500; room > 0 && sent < (Clock::now() - start) / eventInterval;
             --room, ++sent)
            shown.runner().submit(hello);
    });
    runFor(10s);
    const double early = megabytes("VmRSS");
    runFor(20s);

    report("jobs delivered each second, for 30 s",
           static_cast<double>(shown.totals().jobs) * 1000 / toMilliseconds(Clock::now() - start),
           "/s", "100000");
    report("worst gap between frames, live panel", panel.take().second, "ms", "under 50");
    report("worst gap between frames, widgets", pulse.take().second, "ms", "under 50");
    report("resident memory after 10 s", early, "MB");
    report("resident memory after 30 s", megabytes("VmRSS"), "MB", "flat");
    report("resident memory at its peak", megabytes("VmHWM"), "MB", "under 250");
    loop.shutdown();
}

void measureDownload()
{
    const Nginx nginx;
    ShownWindow shown;
    for (const Mode mode : {Mode::Worker, Mode::NonBlocking}) {
        runFor(100ms);
        shown.runner().session().recorder()->clear();
        const Result result = shown.perform({"download", nginx.url(), mode, {}, nginx.target()});
        report("1 GiB in the window, " + Wording::mode(mode), toMilliseconds(result.total), "ms");
        report("worst stall meanwhile", toMilliseconds(shown.totals().worstStall), "ms", "none");
        nginx.checkAndRemoveCopy();
    }

    QProcess run;
    run.start(builtProgram(), {"run", "download", nginx.url(), "--output", nginx.target()});
    double peak = 0;
    while (!run.waitForFinished(10))
        peak = std::max(peak, megabytes("VmHWM", run.processId()));
    nginx.checkAndRemoveCopy();
    report("peak memory of \"run download\"", peak, "MB", "under 100");
}

} // namespace loopscope::bench
