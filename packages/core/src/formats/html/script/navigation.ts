/** Keeps the search, the filters and the open result in the address, and shows what an address names. */
export const NAVIGATION = `
  const KEYS = ['q', ...selects.map(({ name }) => name), 'probe'];
  let shownQuery = location.search;
  let current;
  let isTyping = false;

  // Keys that are not the report's belong to the page around it.
  function addressWith(view) {
    const address = new URL(location.href);
    for (const key of KEYS) address.searchParams.delete(key);
    for (const [key, value] of view) address.searchParams.append(key, value);
    address.hash = '';
    return address;
  }

  function viewOfForm(probe) {
    const view = new URLSearchParams();
    if (form.elements.q.value) view.set('q', form.elements.q.value);
    for (const { name, value } of selects) if (value) view.set(name, decodeURIComponent(value.slice(1)));
    if (probe !== undefined) view.set('probe', probe);
    return view;
  }

  function remember(view, method = 'pushState') {
    const address = addressWith(view);
    isTyping = false;
    try {
      if (address.href !== location.href) history[method](null, '', address);
      history.scrollRestoration = view.has('probe') ? 'manual' : 'auto';
    } catch {
      // A sandboxed preview may not change its address. The page works on without.
    }
    shownQuery = location.search;
  }

  // A value that this report lacks matches nothing. To drop it would pass off every result as a match.
  function choose(select, name) {
    const value = '-' + encodeURIComponent(name ?? '');
    const options = name === null ? [] : [...select.options];
    const option = options.find((one) => one.value === value) ?? options.find((one) => one.value.toLowerCase() === value.toLowerCase());
    if (name && !option) select.add(new Option(name, value));
    select.value = option?.value ?? (name ? value : '');
  }

  function markCurrent(details) {
    current?.removeAttribute('aria-current');
    current = details;
    current?.setAttribute('aria-current', 'true');
  }

  function show(view) {
    form.elements.q.value = view.get('q') ?? '';
    for (const select of selects) choose(select, view.get(select.name));
    const probe = view.get('probe');
    const row = probe === null ? undefined : rows.find(({ facts }) => facts.probe === encodeURIComponent(probe));
    layOut(row);
    markCurrent(row && nodeOf(row).firstElementChild);
    if (current) {
      current.open = true;
      current.scrollIntoView();
      current.firstElementChild.focus({ preventScroll: true });
    } else if (probe) {
      status.textContent = 'This report has no probe “' + probe + '”.';
      results.scrollIntoView();
    }
  }

  function go(link) {
    const target = new URLSearchParams(link.search);
    const view = target.has('probe') ? viewOfForm(target.get('probe')) : target;
    remember(view);
    show(view);
    if (current) return;
    results.scrollIntoView();
    results.focus({ preventScroll: true });
  }

  // A click comes before the row opens or closes. Unlike the toggle event, it comes only from the reader.
  function rememberRow(details) {
    if (!details.open) {
      markCurrent(details);
      remember(viewOfForm(decodeURIComponent(details.parentNode.dataset.probe)));
    } else if (details === current) {
      markCurrent(undefined);
      remember(viewOfForm(), 'replaceState');
    }
  }

  results.closest('.report').addEventListener('click', (event) => {
    const [link, summary] = ['a[data-go]', '.result > summary'].map((selector) => event.target.closest(selector));
    if (summary) rememberRow(summary.parentNode);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link);
  });

  // A whole search is one step for the Back button, not one for each letter.
  form.addEventListener('input', ({ target }) => {
    const isSearch = target === form.elements.q;
    remember(viewOfForm(), isSearch && isTyping ? 'replaceState' : 'pushState');
    isTyping = isSearch;
    markCurrent(undefined);
    layOut();
  });
  form.addEventListener('change', () => { isTyping = false; });
  form.addEventListener('submit', (event) => event.preventDefault());
  form.addEventListener('reset', () => {
    remember(new URLSearchParams());
    show(new URLSearchParams());
  });

  addEventListener('popstate', () => {
    if (location.search === shownQuery) return;
    shownQuery = location.search;
    isTyping = false;
    if (current) current.open = false;
    show(new URLSearchParams(location.search));
  });

  const opening = new URLSearchParams(location.search);
  if (opening.has('probe')) history.scrollRestoration = 'manual';
  form.hidden = false;
  show(opening);
  if (!current && viewOfForm().size > 0) results.scrollIntoView();
`;
