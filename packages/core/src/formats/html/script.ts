/** How many rows of a group are laid out at a time. */
export const PAGE_SIZE = 100;

/** Filters, paging and copying. It runs after the markup, and does nothing on a page that has no results. */
export const REPORT_SCRIPT = String.raw`(() => {
  const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"' };
  const plain = (text) => text.replace(/\s+/g, ' ').toLowerCase();

  function enhance(detail) {
    const command = detail.querySelector('.command');
    if (command && navigator.clipboard && !command.nextSibling) {
      const button = Object.assign(document.createElement('button'), { type: 'button', textContent: 'Copy' });
      const say = (text) => () => { button.textContent = text; };
      button.onclick = () => navigator.clipboard.writeText(command.textContent).then(say('Copied'), say('Not copied'));
      button.onblur = say('Copy');
      command.after(button);
    }
    for (const text of detail.querySelectorAll('.long')) text.scrollTop = (text.querySelector('mark')?.offsetTop ?? 0) - 48;
  }
  document.addEventListener('toggle', ({ target }) => target.open && enhance(target), true);
  document.querySelectorAll('.result[open]').forEach(enhance);

  const results = document.querySelector('.report #results');
  if (!results) return;
  const form = results.querySelector('form');
  const groups = [...results.querySelectorAll('.group')].map((section) => ({
    section,
    list: section.querySelector('.rows'),
    more: section.querySelector('.more'),
    rows: [...section.querySelector('.rows').children].map((node) => ({
      facts: { ...node.dataset },
      ...(node.localName === 'noscript' ? { source: node.textContent } : { node, source: node.innerHTML }),
    })),
  }));
  const total = groups.reduce((sum, { rows }) => sum + rows.length, 0);

  const textOf = (row) => (row.text ??= plain(row.source
    .replace(/<\/?mark>/g, '')
    .replace(/(?:<[^>]*>)+|&nbsp;/g, ' ')
    .replace(/&(?:#(\d+)|(\w+));/g, (_, code, name) => (code ? String.fromCharCode(code) : ENTITIES[name]))));

  const nodeOf = (row) => (row.node ??= Object.assign(document.createElement('div'), { innerHTML: row.source }));

  function showMore({ list, more, matches }) {
    const nodes = matches.slice(list.children.length, list.children.length + ${PAGE_SIZE}).map(nodeOf);
    list.append(...nodes);
    const left = matches.length - list.children.length;
    more.hidden = left === 0;
    more.textContent = 'Show more (' + left + ' left)';
    return nodes[0];
  }

  function filter() {
    const chosen = [...form.querySelectorAll('select')].filter(({ value }) => value);
    const wanted = chosen.map(({ name, value }) => ({ name, value }));
    const text = plain(form.elements.text.value).trim();
    let count = 0;
    for (const group of groups) {
      group.matches = group.rows.filter((row) =>
        wanted.every(({ name, value }) => row.facts[name].split(' ').includes(value)) && (!text || textOf(row).includes(text)));
      count += group.matches.length;
      group.section.hidden = group.matches.length === 0;
      group.section.querySelector('.count').textContent = group.matches.length;
      group.list.replaceChildren();
      showMore(group);
    }
    results.querySelector('[role=status]').textContent =
      count === 0 ? 'No result matches these filters.' : count + ' of ' + total + ' match';
  }

  form.addEventListener('input', filter);
  form.addEventListener('submit', (event) => event.preventDefault());
  // The fields are cleared only after this event.
  form.addEventListener('reset', () => setTimeout(filter));
  for (const group of groups) group.more.onclick = () => showMore(group).querySelector('summary').focus();
  for (const link of document.querySelectorAll('.report [data-filter]'))
    link.onclick = () => {
      form.reset();
      form.elements[link.dataset.filter].value = link.dataset.value;
      filter();
    };
  form.hidden = false;
  filter();
})();`;
