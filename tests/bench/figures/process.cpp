// The real program, from outside.

#include "figures.h"
#include "tests/support/screen.h"

namespace loopscope::bench {

namespace {

void stop(QProcess &process)
{
    process.kill();
    process.waitForFinished();
}

// The banner's green is the last thing to appear.
bool panelIsShown()
{
    const QColor color = capture({1200, 45, 1, 1}).pixelColor(0, 0);
    return color.green() > color.red() + 5;
}

} // namespace

void measureStartUp()
{
    std::vector<double> times;
    for (int round = 0; round < 9; ++round) {
        runFor(300ms);
        if (panelIsShown())
            throw std::runtime_error("the screen was not empty");
        QProcess program;
        const TimePoint start = Clock::now();
        program.start(builtProgram());
        while (!panelIsShown()) {
            if (program.waitForFinished(5))
                throw std::runtime_error("the window did not open");
        }
        times.push_back(toMilliseconds(Clock::now() - start));
        stop(program);
    }
    report("from launch to the live panel on screen, median", median(times), "ms", "under 500");
}

void measureIdle()
{
    QProcess windowManager;
    windowManager.start("openbox");
    runFor(1s);
    QProcess program;
    program.start(builtProgram());
    focusWindowOf(program);
    runFor(2s);
    report("idle window", cpuUse(program.processId()), "% CPU", "under 5");
    xdotool("getactivewindow windowminimize --sync");
    runFor(2s);
    report("minimised", cpuUse(program.processId()), "% CPU", "next to nothing");
    stop(program);
    stop(windowManager);
}

} // namespace loopscope::bench
