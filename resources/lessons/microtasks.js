/*
@title The promise that never lets go
@question 1.5 s of work is cut into 5 ms steps, with an await of a resolved promise after each. Does
  the window stay alive?
@choice Yes: every await lets the loop run
@choice Partly: it is drawn, but takes no clicks
@answer No: it freezes until the last step

@explanation An await of a resolved promise queues the rest of the function as a microtask. All
  microtasks run before the loop takes anything else, even those that are queued meanwhile. So a
  chain of them holds the UI thread just as one long callback does.

  To give the loop a turn, await something that comes through its own queues, such as a post or a
  timer.

@metric timer lateness
@problem each step a microtask
@fix each step a post
@verdict As microtasks, {problem.steps} steps froze the window for {problem.stallMs}, and a 100 ms
  timer rang {problem.ms} late. As posts, they let it ring {fix.ms} late.
*/

let lateMs;
let steps = 0;

function setTimer(ms) {
    const due = performance.now() + ms;
    setTimeout(function ring() {
        lateMs = performance.now() - due;
        console.log('Ring!');
    }, ms);
}

lesson({
    async problem() {
        // [problem]
        setTimer(100); // prints "Ring!"
        for (; steps < 300; ++steps) {
            compute(5);
            await Promise.resolve();
        }
        // [end]
    },
    async fix() {
        // [fix]
        setTimer(100); // prints "Ring!"
        for (; steps < 300; ++steps) {
            compute(5);
            await new Promise(go => post(go));
        }
        // [end]
    },
    measure: ({ worstStallMs }) => ({ ms: lateMs, steps, stallMs: worstStallMs }),
});
