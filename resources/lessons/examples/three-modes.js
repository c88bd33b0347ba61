// One request in three modes
async function compare() {
    for (const mode of ['sync', 'worker', 'nonblocking']) {
        let ticks = 0;
        const ticker = setInterval(() => ++ticks, 50);
        await run('news', { mode, ms: 500 });
        clearInterval(ticker);
        console.log(`${mode}: a 50 ms timer ticked ${ticks} times meanwhile`);
    }
}

compare();
