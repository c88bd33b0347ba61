// Replies that arrive out of order
let latest;

async function search(text, serverMs) {
    latest = text;
    await run('news', { mode: 'nonblocking', ms: serverMs });
    console.log(`results for "${text}"`, text === latest ? '' : '(stale: do not show them)');
}

search('lo', 600);
setTimeout(() => search('loop', 100), 100);
