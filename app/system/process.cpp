#include "process.h"

#include "app/net/exchange.h"

#include <sys/resource.h>

#include <csignal>

namespace loopscope {

namespace {

rlimit usersFileLimit{};

} // namespace

void prepareProcess()
{
    // A closed pipe or a file-size limit should fail one write, not end the program.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);

    // A few hundred requests at once need more than the usual 1,024 descriptors.
    ::getrlimit(RLIMIT_NOFILE, &usersFileLimit);
    const rlimit highest{usersFileLimit.rlim_max, usersFileLimit.rlim_max};
    ::setrlimit(RLIMIT_NOFILE, &highest);

    initializeNetworking();
}

void restoreInheritance()
{
    std::signal(SIGPIPE, SIG_DFL);
    std::signal(SIGXFSZ, SIG_DFL);
    ::setrlimit(RLIMIT_NOFILE, &usersFileLimit);
}

} // namespace loopscope
