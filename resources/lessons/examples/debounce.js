// Debouncing clicks
let timer;
let clicks = 0;

function search() {
    console.log(`one search for ${clicks} click${clicks === 1 ? '' : 's'}`);
    clicks = 0;
}

function clicked() {
    ++clicks;
    clearTimeout(timer); // each click starts the wait again
    timer = setTimeout(search, 400);
}

onClick('Search', clicked); // a real button: click it quickly, then slowly

for (const ms of [100, 200, 300]) // three clicks to begin with
    setTimeout(clicked, ms);
