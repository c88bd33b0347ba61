// Giving up on a slow job
async function fetchWithin(limitMs, serverMs) {
    const job = run('news', { mode: 'nonblocking', ms: serverMs });
    const timer = setTimeout(() => cancel(job), limitMs);
    try {
        console.log(await job);
    } catch (error) {
        console.log(error.message);
    } finally {
        clearTimeout(timer);
    }
}

fetchWithin(500, 100);
fetchWithin(500, 3000);
