#include "random_program.h"

#include <array>
#include <random>

namespace loopscope {

namespace {

// "@" stands for more statements, and "#" for a number that no other statement has.
constexpr std::array statements{
    "setTimeout(() => { @ }, 0);",
    "setTimeout(() => { @ }, 1);",
    "setTimeout(word => { console.log(word); @ }, undefined, 'argument #');",
    "{ const timer = setTimeout(() => { @ }); queueMicrotask(() => clearTimeout(timer)); }",
    "{ let later; setTimeout(() => clearTimeout(later)); later = setTimeout(() => { @ }); }",
    "{ let n = 0; const t = setInterval(() => { if (++n === 2) clearInterval(t); @ }, 1); }",
    "queueMicrotask(() => { @ });",
    "Promise.resolve().then(() => { @ }).then(() => { @ });",
    "Promise.resolve().then(() => { @ return Promise.resolve(#); }).then(console.log);",
    "Promise.reject(#).then(() => { @ }).catch(console.log).finally(() => { @ });",
    "new Promise(resolve => { @ setTimeout(resolve); }).then(() => { @ });",
    "Promise.resolve({ then(resolve) { @ resolve(#); } }).then(console.log);",
    "Promise.all([sleep(), null, (async () => { @ })()]).then(() => { @ });",
    "Promise.race([sleep(), Promise.resolve(#)]).then(console.log);",
    "Promise.allSettled([Promise.reject(#), #]).then(all => console.log(all.map(x => x.status)));",
    "Promise.any([Promise.reject(#), sleep()]).then(() => { @ });",
    "(async () => { @ await null; @ })();",
    "(async () => { await sleep(); @ return sleep(); })().then(() => { @ });",
    "(async () => { try { await Promise.reject(#); } catch (n) { console.log(n); @ } })();",
    "(async () => { for await (const n of [#, sleep()]) console.log(n); })();",
    "(async () => { for await (const n of (async function* () { yield #; @ })()) { @ } })();",
};

class Writer {
public:
    explicit Writer(unsigned seed) : m_random(seed) {}

    QByteArray block(int depth)
    {
        QByteArray text = "console.log(" + number() + ");\n";
        for (std::size_t left = depth == 0 ? 5 : depth < 3 ? m_random() % 3 : 0; left > 0; --left) {
            for (const char letter : QByteArray(statements.at(m_random() % statements.size())))
                text += letter == '@'   ? block(depth + 1)
                        : letter == '#' ? number()
                                        : QByteArray(1, letter);
            text += '\n';
        }
        return text;
    }

private:
    QByteArray number() { return QByteArray::number(++m_count); }

    std::mt19937 m_random;
    int m_count = 0;
};

} // namespace

QByteArray randomProgram(unsigned seed)
{
    return "const sleep = () => new Promise(resolve => setTimeout(resolve, 1));\n" +
           Writer(seed).block(0);
}

} // namespace loopscope
