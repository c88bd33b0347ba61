// setTimeout(0) does not mean now
const start = performance.now();

setTimeout(function ring() {
    console.log(`timer, after ${Math.round(performance.now() - start)} ms`);
}, 0);

compute(300); // real work on the UI thread
console.log('end of the script');
