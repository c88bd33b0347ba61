#include "script_journal.h"

#include <algorithm>

namespace loopscope {

TimePoint ScriptJournal::add(ScriptStep step)
{
    m_lastTime = step.time = std::max(Clock::now(), m_lastTime + Duration(1));
    m_isCut = m_isCut || (m_stepsLeft == 0 && !m_isClosed);
    if (!wantsSteps())
        return m_lastTime;

    if (step.kind == ScriptStep::Kind::Callback)
        m_stack.clear();
    step.within = m_stack.empty() ? -1 : m_stack.back();
    if (step.enters())
        m_stack.push_back(m_nextStep);
    if (step.leaves() && !m_stack.empty())
        m_stack.pop_back();
    ++m_nextStep;
    --m_stepsLeft;
    m_recorder.addStep(std::move(step));
    return m_lastTime;
}

void ScriptJournal::moveTo(const Frame &place)
{
    if (place == m_place || m_isClosed)
        return;
    m_place = place;
    m_recorder.addScriptPlace({Clock::now(), place.function, place.line});
}

} // namespace loopscope
