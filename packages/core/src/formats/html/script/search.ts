/** Matches words in any order, and a phrase in quotes, against the elements that searchable.ts marks. */
export const SEARCH = String.raw`
  const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ' };
  const plain = (text) => text.normalize('NFKD').toLowerCase()
    .replace(/[\u0300-\u036f]/g, '').replace(/[‘’]/g, "'").replace(/[\s_-]+/g, ' ');

  const wordsIn = (source) => [...source.matchAll(/<\w+ data-words[^>]*>((?:[^<]+|<\/?mark>)*)/g)]
    .map(([, text]) => text).join(' ')
    .replace(/<\/?mark>/g, '')
    .replace(/&(?:#(\d+)|(\w+));/g, (_, code, name) => (code ? String.fromCharCode(code) : ENTITIES[name]));

  function searchFor(query) {
    const terms = [...query.matchAll(/["“]([^"”]+)["”]|\S+/g)].map(([word, phrase]) => plain(phrase ?? word));
    return (row) => terms.every((term) => (row.text ??= plain(wordsIn(row.source))).includes(term));
  }
`;
