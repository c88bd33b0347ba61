#include "profile_analysis.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace loopscope {

namespace {

bool runsTheLoop(const Frame &frame)
{
    constexpr std::array<std::string_view, 5> names{"QCoreApplication::exec", "QApplication::exec",
                                                    "QGuiApplication::exec", "g_application_run",
                                                    "gtk_main"};
    return std::ranges::find(names, frame.function) != names.end();
}

/// Whoever called one of these only opened a dialog or a menu, once its loop is running.
bool isModal(const Frame &frame)
{
    constexpr std::array<std::string_view, 4> names{"QDialog::exec", "QMenu::exec",
                                                    "gtk_dialog_run", "g_main_loop_run"};
    return std::ranges::find(names, frame.function) != names.end();
}

bool isOwn(const Frame &frame)
{
    return frame.own;
}

/// The frames that `counts` accepts, innermost first, as far out as the call that runs the loop.
std::vector<FrameId> candidatesIn(const History &history, StackId stack,
                                  bool (*counts)(const Frame &))
{
    std::vector<FrameId> frames;
    bool isInLoop = false;
    for (; stack != noStack; stack = history.stacks[stack].caller) {
        const FrameId id = history.stacks[stack].frame;
        const Frame &frame = history.frames[id];
        if (runsTheLoop(frame) || (isInLoop && isModal(frame)))
            break;
        isInLoop |= frame.function == "QEventLoop::exec" ||
                    frame.function.starts_with("g_main_context_dispatch");
        if (counts(frame))
            frames.push_back(id);
    }
    return frames;
}

FrameId heaviest(const std::map<FrameId, Duration> &times)
{
    return std::ranges::max_element(times, {}, [](const auto &entry) { return entry.second; })
        ->first;
}

std::optional<Frame> findInnermost(const History &history, const Profile &profile,
                                   bool (*counts)(const Frame &))
{
    // A function goes by the first of its frames that we meet.
    std::map<std::tuple<std::string_view, std::string_view, std::string_view, int>, FrameId>
        firstFrames;
    std::unordered_map<FrameId, FrameId> functions;
    const auto functionOf = [&](FrameId id) {
        const auto [known, isNew] = functions.try_emplace(id);
        if (const Frame &frame = history.frames[id]; isNew)
            known->second =
                firstFrames
                    .try_emplace({frame.function, frame.module, frame.file, frame.firstLine}, id)
                    .first->second;
        return known->second;
    };

    struct Cover {
        Duration time{};
        const StackTime *latest = nullptr; ///< A recursive function counts once in each stack.
        std::map<FrameId, Duration> lines{};
    };
    std::map<FrameId, Cover> covers;
    for (const StackTime &entry : profile.stacks) {
        for (const FrameId id : candidatesIn(history, entry.stack, counts)) {
            if (Cover &cover = covers[functionOf(id)];
                std::exchange(cover.latest, &entry) != &entry) {
                cover.time += entry.time;
                cover.lines[id] += entry.time;
            }
        }
    }

    // Of the functions that cover most, the one that is the innermost of them for longest.
    std::map<FrameId, Duration> innermost;
    for (const StackTime &entry : profile.stacks) {
        for (const FrameId id : candidatesIn(history, entry.stack, counts)) {
            if (covers[functionOf(id)].time > profile.total() / 2) {
                innermost[functionOf(id)] += entry.time;
                break;
            }
        }
    }
    if (innermost.empty())
        return std::nullopt;
    return history.frames[heaviest(covers[heaviest(innermost)].lines)];
}

} // namespace

std::vector<const Frame *> framesOf(const History &history, StackId stack)
{
    std::vector<const Frame *> frames;
    for (; stack != noStack; stack = history.stacks[stack].caller)
        frames.push_back(&history.frames[history.stacks[stack].frame]);
    return frames;
}

std::optional<Frame> findWhere(const History &history, const Profile &profile)
{
    return findInnermost(history, profile, isOwn);
}

std::vector<Share> findShares(const History &history, const Profile &profile)
{
    std::map<std::tuple<std::string_view, std::string_view, int>, Profile> parts;
    for (const StackTime &entry : profile.stacks) {
        if (const auto own = candidatesIn(history, entry.stack, isOwn); !own.empty()) {
            const Frame &outermost = history.frames[own.back()];
            Profile &part = parts[{outermost.function, outermost.file, outermost.firstLine}];
            part.stacks.push_back(entry);
            part.cpu += entry.time;
        }
    }
    std::vector<Share> shares;
    Duration covered{};
    for (const auto &[function, part] : parts) {
        if (part.total() < std::max(stallThreshold, profile.total() / 10))
            continue;
        if (const std::optional<Frame> where = findWhere(history, part);
            where && !isNameless(*where)) {
            shares.push_back({*where, part.total()});
            covered += part.total();
        }
    }
    if (shares.size() < 2 || covered <= profile.total() / 2)
        return {};
    std::ranges::sort(shares, std::greater(), &Share::time);
    return shares;
}

std::optional<Frame> findBusiest(const History &history, const Profile &profile)
{
    return findInnermost(history, profile, [](const Frame &frame) {
        return !isNameless(frame) && !isPlumbing(frame);
    });
}

std::vector<const Frame *> mainStack(const History &history, const Profile &profile,
                                     const std::optional<Frame> &where)
{
    for (const StackTime &entry : profile.stacks) {
        std::vector<const Frame *> frames = framesOf(history, entry.stack);
        if (!where ||
            std::ranges::any_of(frames, [&](const Frame *frame) { return *frame == *where; }))
            return frames;
    }
    return {};
}

bool isPlumbing(const Frame &frame)
{
    constexpr std::array<std::string_view, 12> starts{"QCoreApplication::",
                                                      "QCoreApplicationPrivate::",
                                                      "QApplication::notify",
                                                      "QApplicationPrivate::notify",
                                                      "QEventLoop::",
                                                      "QEventDispatcher",
                                                      "QMetaObject::activate",
                                                      "QObject::event",
                                                      "QWidget::event",
                                                      "QWindowSystemInterface::",
                                                      "g_main_",
                                                      "QPAEventDispatcher"};
    return runsTheLoop(frame) || frame.module.starts_with("libc.so") ||
           std::ranges::any_of(
               starts, [&](std::string_view start) { return frame.function.starts_with(start); });
}

bool isNameless(const Frame &frame)
{
    return frame.module.empty() || frame.function.starts_with(frame.module + "+0x");
}

} // namespace loopscope
