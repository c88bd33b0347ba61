// The globals that a script gets. `host(name, ...values)` leads to script_calls.cpp, and only plain
// values pass through it, so callbacks and promises stay here under the numbers that it gives.

const callbacks = new Map();
const jobs = new Map();
const jobIds = new WeakMap();
let lessonParts;

function nameOf(callback, caller) {
    if (typeof callback !== 'function')
        throw new TypeError(`${caller} takes a function`);
    return callback.name;
}

// An object would reach the host as `undefined`, and so pass for a value that was left out.
const checked = value => value === undefined || typeof value === 'string' ||
    typeof value === 'number' ? value : false;

function optionsFor(caller, options, known) {
    if (typeof options !== 'object' || options === null ||
        Object.keys(options).some(key => !known.includes(key)))
        throw new TypeError(`The options of ${caller} are { ${known.join(', ')} }`);
    return known.map(key => checked(options[key]));
}

function keep(id, callback, values = []) {
    callbacks.set(id, { callback, values });
    return id;
}

function jobError(message, outcome, line) {
    return Object.assign(new Error(message, 'script', line), { outcome });
}

function run(task, options = {}) {
    let id;
    try {
        id = host('run', task, ...optionsFor('run', options, ['mode', 'ms']));
    } catch (mistake) {
        return Promise.reject(mistake);
    }
    const promise = id > 0
        ? new Promise((resolve, reject) => jobs.set(id, { resolve, reject }))
        : Promise.reject(jobError(`${task} was refused: the queue is full`, 'refused', -id));
    jobIds.set(promise, id);
    return Object.defineProperty(promise, 'accepted', {
        get() {
            if (id < 0) // whoever asks has dealt with the refusal
                promise.catch(() => {});
            return id > 0;
        },
    });
}

function whenRoom(callback) {
    if (callback === undefined)
        return new Promise(whenRoom);
    keep(host('whenRoom', nameOf(callback, 'whenRoom')), callback);
}

const timerSetter = name => (callback, ms, ...values) =>
    keep(host(name, Number(ms), nameOf(callback, name)), callback, values);

const timerClearer = name => id => {
    if (host(name, Number(id)))
        callbacks.delete(Number(id));
};

const log = (...values) => void host('console.log', format(values));

Object.assign(globalThis, {
    console: { log, info: log, debug: log, warn: log, error: log },
    performance: { now: () => host('now') },
    setTimeout: timerSetter('setTimeout'),
    setInterval: timerSetter('setInterval'),
    clearTimeout: timerClearer('clearTimeout'),
    clearInterval: timerClearer('clearInterval'),
    queueMicrotask: callback => enqueue(callback, nameOf(callback, 'queueMicrotask')),
    compute: ms => host('compute', checked(ms)),
    run,
    whenRoom,
    post: callback => void keep(host('post', nameOf(callback, 'post')), callback),
    cancel(job) {
        if (!jobIds.has(job))
            throw new TypeError('cancel takes the promise that run gave');
        return host('cancel', jobIds.get(job));
    },
    configure(options) {
        host('configure', ...optionsFor('configure', options, ['workers', 'jobs', 'policy']));
    },
    onClick(label, callback) {
        keep(host('onClick', String(label), nameOf(callback, 'onClick')), callback);
    },
    lesson(parts) {
        if (!['problem', 'fix', 'measure'].every(name => typeof parts?.[name] === 'function'))
            throw new TypeError('lesson takes the functions { problem, fix, measure }');
        lessonParts = parts;
        parts[host('lesson')]();
    },
});

// The host hears of a buffer before it is made. Nothing leads back to the unguarded constructors.
for (const kind of ['Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float32',
                    'Float64', 'BigInt64', 'BigUint64', '']) {
    const name = kind ? kind + 'Array' : 'ArrayBuffer';
    const original = globalThis[name];
    globalThis[name] = original.prototype.constructor = new Proxy(original, {
        construct(target, values, newTarget) {
            const length = Number(values[0]?.length ?? values[0]);
            host('reserve', length * (original.BYTES_PER_ELEMENT ?? 1));
            return Reflect.construct(target, values, newTarget);
        },
    });
}

// What the host calls.
return {
    callBack(id, again) {
        const { callback, values } = callbacks.get(id);
        if (!again)
            callbacks.delete(id);
        callback(...values);
    },
    settle(id, outcome, text, line) {
        const { resolve, reject } = jobs.get(id);
        jobs.delete(id);
        if (outcome === 'succeeded')
            resolve(text);
        else
            reject(jobError(text, outcome, line));
    },
    measure: facts => host('measured', JSON.stringify(lessonParts.measure(JSON.parse(facts)))),
    describe: plain,
};
