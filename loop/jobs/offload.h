#pragma once

#include "job_table.h"

namespace loopscope::detail {

/// As `Loop::offload`.
Admission<> offload(JobTable &table, Callback &&work, OffloadCallback &&onDone);

} // namespace loopscope::detail
