/** How many rows of a group are laid out at a time. */
export const PAGE_SIZE = 100;

/** Lays out the rows that the form's filters let through, a page at a time. */
export const ROWS = `
  const form = results.querySelector('form');
  const selects = [...form.querySelectorAll('select')];
  const status = results.querySelector('[role=status]');
  const groups = [...results.querySelectorAll('.group')].map((section) => ({
    section,
    list: section.querySelector('.rows'),
    more: section.querySelector('.more'),
    rows: [...section.querySelector('.rows').children].map((node) => ({
      facts: { ...node.dataset },
      ...(node.localName === 'noscript' ? { source: node.textContent } : { node, source: node.innerHTML }),
    })),
  }));
  const rows = groups.flatMap((group) => group.rows);

  function nodeOf(row) {
    if (!row.node) {
      row.node = Object.assign(document.createElement('div'), { innerHTML: row.source });
      row.node.dataset.probe = row.facts.probe;
    }
    return row.node;
  }

  function showMore({ list, more, matches }) {
    const nodes = matches.slice(list.children.length, list.children.length + ${PAGE_SIZE}).map(nodeOf);
    list.append(...nodes);
    const left = matches.length - list.children.length;
    more.hidden = left === 0;
    more.textContent = 'Show more (' + left + ' left)';
    return nodes[0];
  }

  // The addressed row leads its group if a filter hides it, or if it lies past the first page.
  function layOut(addressed) {
    const wanted = selects.filter(({ value }) => value).map(({ name, value }) => ({ name, value }));
    const hasWords = searchFor(form.elements.q.value);
    const isWanted = (row) => wanted.every(({ name, value }) => row.facts[name].split(' ').includes(value)) && hasWords(row);
    let count = 0;
    for (const group of groups) {
      group.matches = group.rows.filter(isWanted);
      count += group.matches.length;
      if (group.rows.includes(addressed) && !group.matches.slice(0, ${PAGE_SIZE}).includes(addressed))
        group.matches = [addressed, ...group.matches.filter((row) => row !== addressed)];
      group.section.hidden = group.matches.length === 0;
      group.section.querySelector('.count').textContent = group.matches.length;
      group.list.replaceChildren();
      showMore(group);
    }
    status.textContent = count === 0 ? 'No result matches these filters.' : count + ' of ' + rows.length + ' match.';
    if (addressed && !isWanted(addressed)) status.append(' The linked result is shown too.');
  }

  for (const group of groups) group.more.onclick = () => showMore(group).querySelector('summary').focus();
`;
