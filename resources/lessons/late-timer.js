/*
@title The late timer
@question A timer is set for 100 ms, and then a 1.5 s computation begins. When does it ring?
@choice After 100 ms, in the middle of the computation
@answer After 1.5 s, when the computation ends
@choice After 1.6 s, since its 100 ms begin only then

@explanation A timer cannot interrupt anything. When its time is up it only joins the things that
  are waiting for the loop, so it promises "not before" and never "exactly at".

  The fix needs no second thread. Do a little of the work, put the rest at the back of the queue,
  and return. Between steps the loop sees to timers, input and painting.

@metric timer lateness
@problem 1.5 s of work in one go
@fix the same in 5 ms steps
@verdict Behind one long computation the timer rang {problem.ms} late. With the work cut into
  {fix.steps} steps it rang {fix.ms} late.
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
    problem() {
        // [problem]
        setTimer(100);
        compute(1500);
        // [end]
    },
    fix() {
        // [fix]
        setTimer(100);
        post(function step() {
            compute(5);
            if (++steps < 300)
                post(step); // the rest, later
        });
        // [end]
    },
    measure: () => ({ ms: lateMs, steps }),
});
