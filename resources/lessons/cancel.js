/*
@title The Cancel that nobody hears
@question One second into a three-second download on the UI thread, you click Cancel. When does it
  stop?
@choice At once
@choice At the next progress update
@answer Only when it has finished

@explanation A click has to wait for its turn in the loop, and so does each update of a progress
  bar. While the download holds the UI thread, neither gets one. Here a timer clicks for you: it is
  due after one second, and waits just as a click would.

  With the download on a worker the loop stays free. Progress updates get through, and the click is
  heard at once.

@metric time from the click to the download's end
@problem on the UI thread
@fix on a worker
@verdict On the UI thread the click was heard {problem.lateMs} late, and the download had
  {problem.outcome}. On a worker it ended as {fix.outcome} at {fix.doneBytes}, {fix.ms} after the
  click.
*/

let clickedAt, heardAt;

function clickCancelAfter(ms, download) {
    download.then(console.log, error => console.log(error.message));
    clickedAt = performance.now() + ms;
    setTimeout(function click() {
        heardAt = performance.now();
        console.log(cancel(download) ? 'Cancelling' : 'Too late to cancel');
    }, ms);
}

lesson({
    problem() {
        // [problem]
        const job = run('download',
                        { mode: 'sync', ms: 3000 });
        clickCancelAfter(1000, job);
        // [end]
    },
    fix() {
        // [fix]
        const job = run('download',
                        { mode: 'worker', ms: 3000 });
        clickCancelAfter(1000, job);
        // [end]
    },
    measure: ({ jobs: [download] }) => ({
        ms: Math.max(download.deliveredMs - clickedAt, 0),
        lateMs: heardAt - clickedAt,
        outcome: download.outcome,
        doneBytes: download.bytes,
    }),
});
