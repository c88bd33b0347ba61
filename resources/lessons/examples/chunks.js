// Work in chunks
const chunkMs = 10; // try 1000, and compare the runs
let leftMs = 1000;

const ticker = setInterval(function tick() {
    console.log(`${leftMs} ms of work left`);
}, 100);

post(function chunk() {
    compute(chunkMs);
    leftMs -= chunkMs;
    if (leftMs > 0)
        post(chunk); // to the back of the queue
    else
        clearInterval(ticker);
});
