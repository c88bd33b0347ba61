#pragma once

#include "loop/trace/recorder.h"

#include <vector>

namespace loopscope {

/// Writes a script's steps and places into its history.
class ScriptJournal {
public:
    ScriptJournal(Recorder &recorder, std::size_t mostSteps)
        : m_recorder(recorder), m_stepsLeft(mostSteps)
    {
    }

    /// Gives the step its time, which is returned, and its place in the call stack.
    TimePoint add(ScriptStep step);
    /// This code holds the UI thread from now on. With no line, the script has let go of it.
    void moveTo(const Frame &place);
    /// Nothing more is written.
    void close() { m_isClosed = true; }

    const Frame &place() const { return m_place; }
    bool wantsSteps() const { return !m_isCut && !m_isClosed; }
    bool isCut() const { return m_isCut; }

private:
    Recorder &m_recorder;
    std::size_t m_stepsLeft;
    int m_nextStep = 0;
    std::vector<int> m_stack; // the steps that entered the functions under way
    TimePoint m_lastTime;
    Frame m_place;
    bool m_isCut = false;
    bool m_isClosed = false;
};

} // namespace loopscope
