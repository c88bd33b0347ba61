#include "job_state.h"

#include <loopscope/job.h>

namespace loopscope {

JobId Job::id() const
{
    return m_state.id();
}

std::stop_token Job::stopToken() const
{
    return m_state.stopToken();
}

void Job::report(Progress progress)
{
    m_state.report(progress);
}

bool Job::commit()
{
    return m_state.commit();
}

Reply &Reply::operator=(Reply &&other) noexcept
{
    Reply dropped(std::move(other));
    m_state.swap(dropped.m_state);
    return *this;
}

Reply::~Reply()
{
    if (m_state)
        fail("The handler dropped its reply without answering");
}

Job &Reply::job() const
{
    return m_state->job();
}

void Reply::succeed(Output output)
{
    m_state->reply(Outcome::Succeeded, std::move(output));
}

void Reply::fail(std::string error)
{
    m_state->reply(Outcome::Failed, std::move(error));
}

void Reply::finishOnWorker(std::function<Output(Job &)> step)
{
    m_state->finishOnWorker(std::move(step));
}

void Reply::onCancel(Callback release)
{
    m_state->onCancel(std::move(release));
}

} // namespace loopscope
