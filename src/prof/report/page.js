// Draws the page from the report. What comes from the program only ever becomes a text node.
'use strict';
const report = JSON.parse(document.getElementById('report').textContent);
const counted = report.kernels.filter(kernel => kernel.estimate);
const WARP = 32, SECTOR = 32, BANKS = 32, BANK = 4;

// ---- Elements and numbers ----

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, value);
  for (const child of children.flat(Infinity))
    if (child || child === 0)
      element.append(child);
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const faint = text => html('span', {class: 'faint'}, text);
const section = (id, title, note, ...children) => html('section', {id}, html('h2', {}, title, ' ', faint(note)), children);
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const rounded = number => String(Number(number.toPrecision(3)));
const percent = share => `${Math.round(100 * share)}%`;
const shortened = (text, length) => text.length > length ? `${text.slice(0, length - 1)}…` : text;
const baseName = path => path.slice(path.lastIndexOf('/') + 1);

function scaled(number, units, first = 1) {
  const power = Math.min(Math.max(Math.floor(Math.log10(number * 1.0005 / first) / 3), 0), units.length - 1);
  return rounded(number / first / 1000 ** power) + units[power];
}

const amount = number => scaled(number, ['', 'k', 'M', 'G', 'T', 'P']);
const bytes = number => scaled(number, [' B', ' kB', ' MB', ' GB', ' TB']);
const duration = seconds => scaled(seconds, [' ns', ' µs', ' ms', ' s'], 1e-9);

// Each column is a heading, what it shows of an item, and maybe its class.
function table(items, columns) {
  return html('div', {class: 'scrolls'}, html('table', {},
    html('tr', {}, columns.map(([title, , style = '']) => html('th', {class: style.replace('name', '')}, title))),
    items.map(item => html('tr', {}, columns.map(([, show, style = '']) => html('td', {class: style}, show(item)))))));
}

// ---- The timeline ----

const COLOURS = {
  'kernel': '#2f6fde', 'copy': '#1f9468', 'fill': '#5aa39a', 'library': '#8a56d0',
  'graph': '#3d4fa8', 'host-function': '#b5527f', 'compilation': '#c77a14', 'nvtx': '#6b778c',
};
const TIMELINE = {width: 1240, left: 110, top: 20, row: 20};

// Spans that overlap go in rows of their own.
function packRows(track) {
  const rows = [];
  for (const [index, start, length] of track.spans) {
    const span = {activity: report.activities[index], start, end: start + length};
    const row = rows.find(row => row.at(-1).end <= start);
    row ? row.push(span) : rows.push([span]);
  }
  return rows;
}

function drawSpan(span, x, y, width) {
  const {kind, name} = span.activity, letters = Math.floor((width - 6) / 6.6);
  return svg('g', {class: `span ${kind}`},
    svg('title', {}, `${name}: ${kind}, ${duration((span.end - span.start) / 1e6)}`),
    svg('rect', {x, y: y + 1, width, height: TIMELINE.row - 3, rx: 2, fill: COLOURS[kind]}),
    letters > 2 && svg('text', {x: x + 4, y: y + 13}, shortened(name, letters)));
}

// Of the spans within one pixel, only the first is drawn.
function drawRow(row, y, place) {
  const shapes = [];
  let drawn = TIMELINE.left;
  for (const span of row) {
    const x = Math.max(place(span.start), TIMELINE.left), end = Math.min(place(span.end), TIMELINE.width);
    if (end >= drawn && x <= TIMELINE.width) {
      shapes.push(drawSpan(span, x, y, Math.max(end - x, 1)));
      drawn = Math.max(end, x + 1);
    }
  }
  return shapes;
}

function drawTimeline(picture, tracks, view) {
  const {width, left, top, row} = TIMELINE, height = top + sum(tracks, track => track.rows.length * row + 4);
  const place = time => left + (time - view.start) / view.length * (width - left);
  const unit = 10 ** Math.floor(Math.log10(view.length / 4)), step = view.length / unit > 16 ? 5 * unit : 2 * unit;
  const shapes = [];
  for (let tick = Math.ceil(view.start / step); tick * step <= view.start + view.length; tick++) {
    const x = place(tick * step), label = step < 1e3 && tick * step < 1e3 ? 'µs' : 'ms';
    const value = Number((tick * step / (label === 'ms' ? 1e3 : 1)).toPrecision(10));
    shapes.push(svg('line', {class: 'rule', x1: x, x2: x, y1: 4, y2: height}),
                svg('text', {x: x + 3, y: 13}, `${value} ${label}`));
  }
  let y = top;
  for (const track of tracks) {
    shapes.push(svg('text', {class: 'label track', x: 0, y: y + 13}, track.label));
    shapes.push(track.rows.map((spans, i) => drawRow(spans, y + i * row, place)));
    y += track.rows.length * row + 4;
  }
  picture.replaceChildren();
  fill(picture, {viewBox: `0 0 ${width} ${height}`}, shapes);
}

function timeline() {
  const several = report.tracks.some(track => track.process !== report.tracks[0].process);
  const tracks = report.tracks.map(track =>
    ({label: several ? `${track.process} ${track.name}` : track.name, rows: packRows(track)}));
  const whole = Math.max(1, ...tracks.flatMap(track => track.rows.map(row => row.at(-1).end)));
  const picture = svg('svg', {}), view = {};
  const show = (start, length) => {
    view.length = Math.min(Math.max(length, 0.1), whole);
    view.start = Math.min(Math.max(start, 0), whole - view.length);
    drawTimeline(picture, tracks, view);
  };
  const across = pixels => pixels * TIMELINE.width / picture.clientWidth / (TIMELINE.width - TIMELINE.left);
  picture.onwheel = event => {
    event.preventDefault();
    const at = across(event.clientX - picture.getBoundingClientRect().left) - TIMELINE.left / (TIMELINE.width - TIMELINE.left);
    const length = view.length * 1.003 ** event.deltaY;
    show(view.start + at * (view.length - length), length);
  };
  picture.onpointermove = event => event.buttons && show(view.start - across(event.movementX) * view.length, view.length);
  picture.ondblclick = () => show(0, whole);
  show(0, whole);

  const omitted = sum(report.activities, activity => activity.omitted_from_timeline);
  const kinds = Object.keys(COLOURS).filter(kind => report.activities.some(activity => activity.kind === kind));
  return section('timeline', 'Timeline', `measured on the ${report.device}; scroll to zoom, drag to move`, picture,
    html('p', {class: 'faint legend'},
      kinds.map(kind => html('span', {}, html('i', {style: `background: ${COLOURS[kind]}`}), kind)),
      omitted > 0 && `${omitted} later spans are left out here, but are in all sums.`));
}

// ---- The roofline ----

function roofline() {
  const {model} = report, width = 480, height = 250, left = 44, bottom = height - 30;
  const points = counted.filter(kernel => kernel.roofline.intensity > 0);
  const decades = (values, low, high) => [Math.floor(Math.log10(Math.min(low, ...values))),
                                          Math.ceil(Math.log10(Math.max(high, ...values)))];
  const [x0, x1] = decades(points.map(kernel => kernel.roofline.intensity), 0.1, 1000);
  const [y0, y1] = decades(points.map(kernel => kernel.roofline.operations_per_second),
                           model.bytes_per_second * 10 ** x0, 1.5 * model.tensor_per_second);
  const x = value => left + (Math.log10(value) - x0) / (x1 - x0) * (width - left - 12);
  const y = value => bottom - (Math.log10(value) - y0) / (y1 - y0) * (bottom - 8);
  const powers = (from, to) => Array.from({length: to - from + 1}, (_, i) => 10 ** (from + i));
  const roof = name => {
    const peak = model[`${name}_per_second`], ridge = Math.max(peak / model.bytes_per_second, 10 ** x0);
    const corners = [[10 ** x0, Math.min(peak, model.bytes_per_second * 10 ** x0)], [ridge, peak], [10 ** x1, peak]];
    return [svg('polyline', {class: 'roof', points: corners.map(([a, b]) => `${x(a)},${y(b)}`).join(' ')}),
            svg('text', {x: width - 14, y: y(peak) + (name === 'fp64' ? 11 : -3), 'text-anchor': 'end'}, name)];
  };
  const labelled = [];
  const point = kernel => {
    const cx = x(kernel.roofline.intensity), cy = y(kernel.roofline.operations_per_second), flips = cx > width - 130;
    const hasRoom = labelled.every(([a, b]) => Math.abs(a - cx) > 100 || Math.abs(b - cy) > 8) && labelled.push([cx, cy]);
    return svg('a', {href: `#${anchorOf(kernel)}`},
      svg('title', {}, `${kernel.name}: ${amount(kernel.roofline.operations_per_second)} operations a second`),
      svg('circle', {class: 'point', cx, cy, r: 4.5}),
      hasRoom && svg('text', {class: 'label', x: cx + (flips ? -7 : 7), y: cy + 4, 'text-anchor': flips ? 'end' : 'start'},
                     shortened(kernel.name, 20)));
  };
  return section('roofline', 'Roofline', `${model.title}, estimated operations a second`,
    svg('svg', {viewBox: `0 0 ${width} ${height}`},
      powers(x0, x1).map(value => [svg('line', {class: 'rule', x1: x(value), x2: x(value), y1: 8, y2: bottom}),
                                   svg('text', {x: x(value), y: bottom + 13, 'text-anchor': 'middle'}, amount(value))]),
      powers(y0, y1).map(value => [svg('line', {class: 'rule', x1: left, x2: width - 12, y1: y(value), y2: y(value)}),
                                   svg('text', {x: left - 5, y: y(value) + 4, 'text-anchor': 'end'}, amount(value))]),
      svg('text', {x: width / 2, y: height - 2, 'text-anchor': 'middle'}, 'operations for each byte of memory traffic'),
      ['tensor', 'fp32', 'fp64'].map(roof), points.map(point)),
    points.length < counted.length && html('p', {class: 'faint'}, 'Kernels without arithmetic or traffic have no point.'));
}

// ---- Which lanes touch what ----

const CELL = 15, LANES_WIDTH = WARP * CELL;

function cell(x, y, width, height, style, label, title) {
  return svg('g', {}, svg('title', {}, title), svg('rect', {class: `cell ${style}`, x, y, width, height}),
    label !== '' && svg('text', {class: `small ${/^(used|costly)/.test(style) ? 'inverse' : 'label'}`,
                                 x: x + width / 2, y: y + height / 2 + 3}, label));
}

// The row of lanes, with a wire from each active one down to where `target` puts it.
function laneRow(addresses, target) {
  return addresses.map((address, lane) => [
    cell(lane * CELL, 14, CELL, CELL, address === null ? 'lane unused' : 'lane', lane,
         address === null ? `lane ${lane} is idle` : `lane ${lane}: byte ${address}`),
    address !== null &&
      svg('line', {class: 'wire', x1: (lane + 0.5) * CELL, y1: 14 + CELL, x2: target(address), y2: 70})]);
}

// A box for each sector that is moved, in which the bytes that are wanted are filled in.
function drawSectors({worst_addresses: addresses, size}) {
  const wanted = [...new Set(addresses.filter(address => address !== null))].sort((a, b) => a - b);
  const sectors = [...new Set(wanted.map(address => Math.floor(address / SECTOR)))];
  const pitch = Math.min(LANES_WIDTH / sectors.length, 120), width = pitch - 3;
  const place = address => sectors.indexOf(Math.floor(address / SECTOR)) * pitch + address % SECTOR / SECTOR * width;
  const wastes = sectors.length > Math.ceil(wanted.length * size / SECTOR);
  return [118, laneRow(addresses, address => place(address) + size / SECTOR * width / 2),
    sectors.map((sector, i) => cell(i * pitch, 70, width, 26, 'sector', '', `bytes from ${sector * SECTOR}`)),
    wanted.map(address => svg('rect', {x: place(address), y: 71, width: size / SECTOR * width, height: 24,
                                       fill: `var(--${wastes ? 'bad' : 'good'})`})),
    svg('text', {x: 0, y: 111}, `${sectors.length} sectors of 32 bytes are moved for ${wanted.length * size} bytes`)];
}

// A column for each bank, with the words that it must give one below another.
function drawBanks({worst_addresses: addresses, size, kind, wavefronts, least}) {
  const span = Math.max(size / BANK, 1), columns = Array.from({length: BANKS}, () => new Map());
  const bankOf = address => Math.floor(address / BANK) % BANKS;
  addresses.forEach((address, lane) => {
    if (address === null)
      return;
    const column = columns[bankOf(address)], word = kind === 'atomic' ? lane : Math.floor(address / BANK);
    column.set(word, [...column.get(word) ?? [], lane]);
  });
  const depth = Math.max(...columns.map(column => column.size)), height = Math.min(CELL, 128 / depth);
  const words = columns.map((column, bank) => [...column.values()].map((lanes, row) =>
    cell(bank * CELL, 70 + CELL + row * height, span * CELL, height, row >= span && wavefronts > least ? 'costly' : 'used',
         height >= 9 ? lanes[0] : '', `lanes ${lanes.join(', ')}`)));
  const bottom = 70 + CELL + depth * height;
  return [bottom + 20, laneRow(addresses, address => (bankOf(address) + span / 2) * CELL),
    columns.map((_, bank) => cell(bank * CELL, 70, CELL, CELL, 'bank', bank, `bank ${bank}`)), words,
    svg('text', {x: 0, y: bottom + 14}, `32 banks; the busiest must give ${depth} ${depth > 1 ? 'words in turn' : 'word'}`)];
}

function drawAccess(line, access) {
  const shared = access.space === 'shared', cost = shared ? access.wavefronts : access.sectors;
  const [height, ...shapes] = (shared ? drawBanks : drawSectors)(access);
  return html('div', {class: `lanes ${access.space}`},
    html('h3', {}, `${line.line ? `Line ${line.line}: ` : ''}${access.space} ${access.kind} of ${access.size} bytes `,
      faint(`${rounded(cost / access.requests)} ${shared ? 'wavefronts' : 'sectors'} a request, ` +
            `${rounded(access.least / access.requests)} at best`)),
    svg('svg', {viewBox: `0 0 ${LANES_WIDTH} ${height}`},
      svg('text', {x: 0, y: 10}, 'the lanes of its worst request'), shapes));
}

// ---- Kernels ----

const anchorOf = kernel => `kernel-${report.kernels.indexOf(kernel)}`;
const total = (counts, name) => sum(['load', 'store', 'atomic'], kind => counts[name.replace('*', kind)] ?? 0);
const operations = counts =>
  sum(['fp16', 'fp32', 'fp64', 'special_function', 'tensor'], kind => counts[`${kind}_operations`] ?? 0);
const excess = access => (access.wavefronts ?? access.sectors) - access.least;
const flagged = (text, isBad) => isBad ? html('span', {class: 'bad'}, text) : text;

function perRequest(line, space, unit) {
  const accesses = line.accesses.filter(access => access.space === space);
  return accesses.length > 0 &&
    flagged(rounded(sum(accesses, access => access[unit]) / sum(accesses, access => access.requests)),
            accesses.some(access => access[unit] >= 1.5 * access.least));
}

const SOURCE_COLUMNS = [
  ['instr.', (line, kernel) => percent((line.instructions ?? 0) / kernel.instructions)],
  ['lanes', line => line.instructions && flagged(rounded(line.threads_per_instruction), line.threads_per_instruction < 24)],
  ['flop', line => operations(line) > 0 && amount(operations(line))],
  ['sectors', line => perRequest(line, 'global', 'sectors')],
  ['waves', line => perRequest(line, 'shared', 'wavefronts')],
];

// The numbers of the counted lines of a file, and of the few between and just round them.
function shownNumbers(lines, texts) {
  const numbers = new Set();
  lines.forEach(({line}, i) => {
    const before = i && line - lines[i - 1].line <= 7 ? lines[i - 1].line : line - 2;
    for (let number = before; number <= line + 1; number++)
      if (number === line || number in texts)
        numbers.add(number);
  });
  return [...numbers];
}

function sourceRows(kernel, file, problems, pick) {
  const lines = kernel.lines.filter(line => line.file === file), texts = report.sources[file];
  const wide = (style, text) => html('tr', {}, html('td', {}), html('td', {class: `left ${style}`, colspan: 6}, text));
  return [
    html('tr', {}, html('th', {class: 'left', colspan: 2}, baseName(file) || 'code without line numbers'),
         SOURCE_COLUMNS.map(([title]) => html('th', {}, title))),
    shownNumbers(lines, texts).map((number, i, numbers) => {
      const line = lines.find(line => line.line === number);
      const own = problems.filter(problem => problem.file === file && problem.line === number);
      const row = html('tr', {class: own.length ? 'flagged' : ''}, html('td', {class: 'faint'}, number || ''),
        html('td', {class: 'left text'}, texts[number]),
        SOURCE_COLUMNS.map(([, show]) => html('td', {}, line && show(line, kernel))));
      if (line?.accesses.length) {
        row.classList.add('pickable');
        row.onclick = line.pick = () => pick(line, row);
      }
      return [i > 0 && number > numbers[i - 1] + 1 && wide('faint', '⋯'), row,
              own.map(problem => wide('note flagged', `${problem.message}; ${problem.cure}`))];
    })];
}

function facts(kernel) {
  const {occupancy} = kernel;
  return html('div', {class: 'facts'}, [
    ['grid × block', `${occupancy.blocks} × ${occupancy.block.join('×').replace(/(×1)+$/, '')}`],
    ['occupancy', `${percent(occupancy.theoretical)}, limited by ${occupancy.limited_by}`],
    ['filled by the grid', percent(occupancy.achieved)],
    ['registers', `about ${occupancy.estimated_registers}`],
    ['shared memory', bytes(occupancy.shared_bytes)],
    ['global requests', amount(total(kernel, 'global_*_requests'))],
    ['sectors', amount(total(kernel, 'global_*_sectors'))],
    ['bank conflicts', amount(total(kernel, 'shared_*_bank_conflicts'))],
    ['divergent branches', amount(kernel.divergent_branches)],
    ['memory traffic', bytes(kernel.roofline.bytes)],
  ].map(([name, value]) => html('div', {}, faint(name), html('b', {}, value))));
}

function bounds({estimate}) {
  const largest = Object.entries(estimate.bounds).sort((a, b) => b[1] - a[1]).filter(bound => bound[1]).slice(0, 4);
  return html('div', {class: 'bounds'}, table(largest, [
    ['what bounds it', ([name]) => name, 'left'],
    ['alone', ([, seconds]) => duration(seconds)],
    ['', ([, seconds]) => html('div', {class: 'bar', style: `width: ${100 * seconds / estimate.seconds}%`})]]));
}

function kernelBody(kernel) {
  const problems = report.problems.filter(problem => problem.signature === kernel.signature);
  const pictures = html('div', {}), source = html('table', {class: 'source'});
  const pick = (line, row) => {
    source.querySelector('.picked')?.classList.remove('picked');
    row.classList.add('picked');
    pictures.replaceChildren(...line.accesses.toSorted((a, b) => excess(b) - excess(a)).map(access => drawAccess(line, access)));
  };
  fill(source, {}, [...new Set(kernel.lines.map(line => line.file))].map(file => sourceRows(kernel, file, problems, pick)));
  const pickable = kernel.lines.filter(line => line.pick).sort((a, b) => sum(b.accesses, excess) - sum(a.accesses, excess));
  (pickable.find(line => line.line === problems[0]?.line) ?? pickable[0])?.pick();
  return [facts(kernel),
    problems.filter(problem => !problem.line).map(problem => html('p', {class: 'bad'}, `${problem.message}; ${problem.cure}`)),
    html('div', {class: 'columns'},
      html('div', {}, source, html('p', {class: 'faint'},
        'Sectors, and wavefronts of shared memory, are for each request. Click a line to see its lanes.')),
      html('div', {class: 'aside'}, pictures, bounds(kernel)))];
}

// All but the first kernels are drawn when they are opened.
function kernelDetails(kernel, index) {
  const details = html('details', {id: anchorOf(kernel), class: 'kernel', ...index < 20 && {open: ''}},
    html('summary', {}, kernel.name, ' ', faint(`an estimated ${duration(kernel.estimate.seconds)} on the ${report.model.title}`)));
  details.ontoggle = () => details.open && details.children.length === 1 && fill(details, {}, kernelBody(kernel));
  details.ontoggle();
  return details;
}

// ---- The page ----

const linkTo = (kernel, text) => html('a', {href: `#${anchorOf(kernel)}`, title: kernel.signature}, text);

function problemList() {
  const item = problem => {
    const kernel = counted.find(kernel => kernel.signature === problem.signature);
    const share = problem.estimated_saving_seconds / kernel.estimate.seconds;
    return html('li', {},
      linkTo(kernel, problem.line ? `${baseName(problem.file)}, line ${problem.line}` : shortened(kernel.name, 60)), ': ',
      html('b', {}, problem.message), `; ${problem.cure} `,
      faint(`${share < 0.01 ? 'under 1%' : `about ${percent(share)}`} of ${shortened(kernel.name, 60)}`));
  };
  return section('problems', 'Problems', 'the costliest first', report.problems.length
    ? html('div', {class: 'scrolls'}, html('ol', {}, report.problems.map(item)))
    : html('p', {}, 'No uncoalesced access, bank conflict or divergence that matters.'));
}

function kernelTable() {
  return section('kernels', 'Kernels', `estimates for the ${report.model.title}, not measurements`, table(counted, [
    ['kernel', kernel => linkTo(kernel, kernel.name), 'left name'],
    ['launches', kernel => kernel.launches],
    ['estimate', kernel => duration(kernel.estimate.seconds)],
    ['bound by', kernel => kernel.estimate.bound_by, 'left'],
    ['occupancy', kernel => percent(kernel.occupancy.theoretical)],
    ['lanes', kernel => rounded(kernel.threads_per_instruction)],
    ['flop/s', kernel => amount(kernel.roofline.operations_per_second)]]));
}

function activityTable() {
  return section('activities', 'Where the time went', `measured on the ${report.device}`, table(report.activities, [
    ['name', activity => activity.name, 'left name'],
    ['kind', activity => activity.kind, 'left'],
    ['count', activity => activity.count],
    ['time', activity => duration(activity.seconds)],
    ['mean', activity => duration(activity.seconds / activity.count)],
    ['bytes', activity => activity.bytes > 0 && bytes(activity.bytes)]]));
}

document.title = `${baseName(report.program)}: heddle prof`;
fill(document.body, {}, [
  html('h1', {}, baseName(report.program), ' ', faint('heddle prof')),
  counted.length > 0 && problemList(),
  timeline(),
  counted.length > 0 && html('div', {class: 'columns'}, kernelTable(), roofline()),
  counted.map(kernelDetails),
  activityTable(),
]);
window.onhashchange = () => document.getElementById(location.hash.slice(1))?.setAttribute('open', '');
