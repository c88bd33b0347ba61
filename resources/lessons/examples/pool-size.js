// Pool size: one worker, then four
configure({ workers: 1 }); // run, change it to 4, run again, and compare

const now = () => `${Math.round(performance.now())} ms`;
const ticker = setInterval(function tick() {
    console.log('tick at', now());
}, 100);

const jobs = [1, 2, 3].map(async number => {
    await run('compute', { mode: 'worker', ms: 300 });
    console.log(`computation ${number} done at`, now());
});
Promise.all(jobs).then(() => clearInterval(ticker));
