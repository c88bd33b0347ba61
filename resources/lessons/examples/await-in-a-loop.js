// await in a loop, against Promise.all
const fetchNews = () => run('news', { mode: 'nonblocking', ms: 300 });
const since = start => `${Math.round(performance.now() - start)} ms`;

async function compare() {
    let start = performance.now();
    for (let count = 0; count < 3; ++count)
        await fetchNews();
    console.log('one after another:', since(start));

    start = performance.now();
    await Promise.all([fetchNews(), fetchNews(), fetchNews()]);
    console.log('all at once:', since(start));
}

compare();
