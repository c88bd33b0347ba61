/*
@title The starved timer
@question No callback is slow, and the window never freezes. Can a 100 ms timer still be late?
@choice No: only a slow callback can delay a timer
@choice Yes, but by one callback at most
@answer Yes, by any length of time

@explanation Here a stream of 2 ms events keeps the loop busy. "Events first, then timers" sounds
  sensible, but as long as another event is always queued, the timer's turn does not come. That is
  starvation.

  A fair loop works in rounds. It notes what is ready now, runs just that, and then runs the timers
  that are due. Whatever arrives meanwhile waits for the next round.

@metric timer lateness
@problem strict priority
@fix fair rounds
@verdict Under strict priority the due timer was overtaken by {problem.ahead} events and rang
  {problem.ms} late. With fair rounds it was overtaken by {fix.ahead} and rang {fix.ms} late.
*/

let lateMs;
let ahead = 0;

function steadyStream() {
    const due = performance.now() + 100;
    setTimeout(function ring() {
        lateMs = performance.now() - due;
        console.log('Ring!');
    }, 100);

    // Each event brings the next, so the queue is never empty until the stream ends.
    let events = 0;
    post(function event() {
        if (lateMs === undefined && performance.now() >= due)
            ++ahead;
        compute(2);
        if (++events < 750)
            post(event);
    });
}

lesson({
    problem() {
        // [problem]
        // Timers run only if no event is queued.
        configure({ policy: 'strict' });
        // [end]
        steadyStream();
    },
    fix() {
        // [fix]
        // Due timers run at the end of each round.
        configure({ policy: 'fair' });
        // [end]
        steadyStream();
    },
    measure: () => ({ ms: lateMs, ahead }),
});
