// A repeating timer does not make up for lost beats
const ticker = setInterval(function tick() {
    console.log('tick at', Math.round(performance.now()), 'ms');
}, 100);

setTimeout(function hog() {
    compute(400);
}, 250);

setTimeout(() => clearInterval(ticker), 1000);
