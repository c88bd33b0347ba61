/*
@title What runs next?
@question A script prints "start", sets a 0 ms timer, uses a promise that is already resolved, works
  for 200 ms, and prints "end". In which order do the four lines appear?
@choice start, timer, promise, end
@choice start, end, timer, promise
@answer start, end, promise, timer

@explanation One thread, the UI thread, runs an event loop: take a callback from a queue, run it to
  its end, repeat. Nothing interrupts a callback, and this script is one.

  A promise's callback is a microtask. Microtasks run as soon as the current callback ends, before
  the loop takes anything else. So a 0 ms timer does not mean "now", but "when the loop is free".
  To let it go first, put the slow work in the queue behind it.

@metric the 0 ms timer's wait
@problem the work before the script ends
@fix the work queued behind the timer
@verdict With the work inside the script, the order was {problem.order}, and the timer waited
  {problem.ms}. With the work queued behind it, the order was {fix.order}, and it waited {fix.ms}.
*/

const order = [];
let setAt, rangAt;

function say(word) {
    console.log(word);
    order.push(word);
    if (word === 'timer')
        rangAt = performance.now();
}

lesson({
    problem() {
        setAt = performance.now();
        // [problem]
        say('start');
        setTimeout(() => say('timer'), 0);
        Promise.resolve().then(() => say('promise'));
        compute(200);
        say('end');
        // [end]
    },
    fix() {
        setAt = performance.now();
        // [fix]
        say('start');
        setTimeout(() => say('timer'), 0);
        Promise.resolve().then(() => say('promise'));
        setTimeout(() => compute(200), 0);
        say('end');
        // [end]
    },
    measure: () => ({ ms: rangAt - setAt, order: order.join(' → ') }),
});
