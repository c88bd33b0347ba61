// The order of timers and promises
console.log('script begins');

setTimeout(() => {
    console.log('timer 1');
    Promise.resolve().then(() => console.log('promise inside timer 1'));
}, 0);
setTimeout(() => console.log('timer 2'), 0);

Promise.resolve()
    .then(() => console.log('promise 1'))
    .then(() => console.log('promise 2'));
queueMicrotask(() => console.log('microtask'));

console.log('script ends');
