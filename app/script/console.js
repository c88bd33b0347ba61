// How `console.log` turns values into text: as Node does, but always on one line.
// This file and prelude.js are the body of one function, which runs before each script.

const deepest = 2;
const mostItems = 100;

function quoted(text) {
    const quote = ["'", '"', '`'].find(each => !text.includes(each)) ?? "'";
    const inner = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
    return quote + inner.replaceAll(quote, '\\' + quote) + quote;
}

function firstOf(items, count, show) {
    const shown = [];
    for (const item of items) {
        if (shown.length === mostItems) {
            const more = count - mostItems;
            return [...shown, `... ${more} more item${more === 1 ? '' : 's'}`];
        }
        shown.push(show(item));
    }
    return shown;
}

function inspectObject(object, outer) {
    const show = value => inspect(value, [...outer, object]);
    const braced = (start, items, end) =>
        items.length > 0 ? `${start} ${items.join(', ')} ${end}` : start + end;
    const kind = Object.getPrototypeOf(object)?.constructor?.name ?? 'Object';
    if (outer.length > deepest)
        return `[${kind}]`;

    const promise = promiseState(object);
    if (promise) {
        const [state, value] = promise;
        return `Promise { ${['<pending>', show(value), '<rejected> ' + show(value)][state]} }`;
    }
    if (Array.isArray(object) || (ArrayBuffer.isView(object) && 'length' in object)) {
        const start = kind === 'Array' ? '[' : `${kind}(${object.length}) [`;
        return braced(start, firstOf(object, object.length, show), ']');
    }
    if (object instanceof Map || object instanceof Set) {
        const entry = object instanceof Map ? pair => pair.map(show).join(' => ') : show;
        return braced(`${kind}(${object.size}) {`, firstOf(object, object.size, entry), '}');
    }
    const keys = Object.keys(object);
    const property = key => {
        const { get, value } = Object.getOwnPropertyDescriptor(object, key);
        const name = /^[A-Za-z_]\w*$/.test(key) ? key : quoted(key);
        return `${name}: ${get ? '[Getter]' : show(value)}`;
    };
    return braced(kind === 'Object' ? '{' : kind + ' {', firstOf(keys, keys.length, property), '}');
}

function inspect(value, outer = []) {
    switch (typeof value) {
    case 'string':
        return quoted(value);
    case 'bigint':
        return value + 'n';
    case 'function':
        return value.name ? `[Function: ${value.name}]` : '[Function (anonymous)]';
    case 'object':
        if (value === null || value instanceof Error || value instanceof RegExp)
            return String(value);
        if (value instanceof Date)
            return value.toJSON() ?? 'Invalid Date';
        return outer.includes(value) ? '[Circular]' : inspectObject(value, outer);
    default:
        return Object.is(value, -0) ? '-0' : String(value);
    }
}

const plain = value => typeof value === 'string' ? value : inspect(value);

const formats = {
    s: plain,
    d: value => inspect(typeof value === 'bigint' ? value : Number(value)),
    i: value => inspect(typeof value === 'bigint' ? value : parseInt(value)),
    f: value => inspect(parseFloat(value)),
    j: value => JSON.stringify(value),
    o: value => inspect(value),
    O: value => inspect(value),
    c: () => '',
};

function format(values) {
    if (values.length > 1 && typeof values[0] === 'string') {
        const pattern = values.shift();
        const fill = (whole, letter) =>
            letter === '%' ? '%' : values.length > 0 ? formats[letter](values.shift()) : whole;
        values.unshift(pattern.includes('%') ? pattern.replace(/%([sdifjoOc%])/g, fill) : pattern);
    }
    return values.map(plain).join(' ');
}

