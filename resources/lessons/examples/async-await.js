// An async function runs until its first await
async function worker(name) {
    console.log(name, 'begins');
    await null; // the rest becomes a microtask
    console.log(name, 'goes on');
    await null;
    console.log(name, 'ends');
}

worker('A');
worker('B');
console.log('script ends');
