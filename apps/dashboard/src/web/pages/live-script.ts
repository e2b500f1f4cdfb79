const REFRESH_MS = 3000;
const PROGRESS_MS = 500;

/** Keeps a run's progress up to date, and a page that is marked live. It patches nodes, so focus and choices stay. */
export const LIVE_SCRIPT = `(() => {
  const main = document.querySelector('main');
  const isLive = 'live' in main.dataset;
  const keyOf = (node) => node.nodeName + (node.dataset?.key ?? node.dataset?.run ?? node.classList?.[0] ?? '');
  const showNewest = (grid) => { grid.scrollLeft = grid.scrollWidth; };
  const grids = () => [...main.querySelectorAll('.grid')];
  grids().forEach(showNewest);

  const chosen = new WeakSet();
  main.addEventListener('change', ({ target }) => chosen.add(target));

  function patchChildren(parent, fresh) {
    let next = parent.firstChild;
    const wanted = [...fresh.childNodes];
    const keys = new Set(wanted.map(keyOf));
    const drop = () => { const gone = next; next = next.nextSibling; gone.remove(); };
    for (const node of wanted) {
      while (next && !keys.has(keyOf(next))) drop();
      let match = next;
      while (match && keyOf(match) !== keyOf(node)) match = match.nextSibling;
      if (match && match === next) next = next.nextSibling;
      else parent.insertBefore(match ?? node, next);
      if (match) patch(match, node);
    }
    while (next) drop();
  }

  function patch(node, fresh) {
    if (node.isEqualNode(fresh) || node.dataset?.run) return;
    if (!node.attributes) return void (node.nodeValue = fresh.nodeValue);
    const option = node.selectedOptions && (chosen.has(node) ? node : fresh).selectedOptions[0];
    for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    patchChildren(node, fresh);
    if (!option) return;
    if (![...node.options].some(({ value }) => value === option.value)) node.append(option);
    node.value = option.value;
  }

  function show(fresh) {
    const topOf = (node) => node.getBoundingClientRect().top;
    const places = [...main.querySelectorAll('li[data-key], tr[data-key], h2')]
      .map((node) => ({ node, top: topOf(node) }))
      .filter(({ top }) => scrollY > 0 && top >= 0);
    const scrolledBack = grids().filter((grid) => grid.scrollLeft + grid.clientWidth < grid.scrollWidth - 2);
    patchChildren(main, fresh);
    grids().filter((grid) => !scrolledBack.includes(grid)).forEach(showNewest);
    const place = places.find(({ node }) => node.isConnected);
    if (place) scrollBy(0, topOf(place.node) - place.top);
  }

  let shown;
  async function refresh() {
    const response = await fetch(location.href, { redirect: 'manual' }).catch(() => undefined);
    const text = response?.ok && (await response.text().catch(() => undefined));
    document.querySelector('.stale').hidden = Boolean(text);
    if (!text || text === shown) return;
    shown = text;
    show(new DOMParser().parseFromString(text, 'text/html').querySelector('main'));
  }

  async function showProgress() {
    const card = main.querySelector('[data-run]');
    if (!card) return;
    const run = await fetch('/api/runs/' + card.dataset.run).then((response) => response.json()).catch(() => undefined);
    if (run && run.outcome !== 'running') return isLive && run.outcome ? refresh() : location.reload();
    const { done, total, lacksWorker } = run?.progress ?? {};
    if (total) Object.assign(card.querySelector('progress'), { max: total, value: done });
    card.querySelector('[role=status]').textContent =
      !run ? 'The dashboard does not answer.'
      : lacksWorker ? "Waiting for a worker with this dashboard's key…"
      : total ? done + ' of ' + total + ' probes'
      : 'Waiting for the first reply…';
  }

  const repeat = (work, pause) => setTimeout(() => Promise.resolve(work()).finally(() => repeat(work, pause)), pause);
  showProgress().finally(() => repeat(showProgress, ${PROGRESS_MS}));
  if (!isLive) return;
  const refreshIfSeen = () => document.hidden || refresh();
  repeat(refreshIfSeen, ${REFRESH_MS});
  document.addEventListener('visibilitychange', refreshIfSeen);
})();`;
