import { type Content, type Markup, markup } from '@gauntlet/core/html';
import { html } from 'hono/html';
import type { SecretField } from '../../agents/definition.js';
import { type Field, type Form, LABELS, type Problems } from '../../agents/fields.js';
import { changeOf, removalOf, strayEdits } from '../../agents/stored/edit.js';
import { type Item, itemsOf } from '../../agents/stored/items.js';
import type { Agent } from '../../store/agents.js';

export const FORM_STYLES = `
.field > label { font-weight: 600; }
.field > .check { font-weight: 400; }
.field [aria-invalid] { border: 2px solid var(--tone); }
.wrong { color: var(--tone); font-weight: 600; white-space: pre-wrap; overflow-wrap: anywhere; }
.stored { max-height: 420px; overflow-y: auto; list-style: none; border: 1px solid var(--line); border-radius: 6px; }
.stored li { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 240px) auto; align-items: center; gap: 4px 12px; padding: 5px 10px; }
.stored li + li { border-top: 1px solid var(--line); }
.stored code { overflow-wrap: anywhere; }
.stored textarea { padding: 4px 8px; }
.stored .check { grid-column: 3; }
.stored li:has(:checked) code { text-decoration: line-through; }
@media (max-width: 760px) { .stored code { grid-column: 1 / 3; } .stored textarea { grid-area: 2 / 1 / 3 / 4; } }
`;

interface Look {
  example?: string;
  hint?: string;
  rows?: number;
  offers?: readonly string[];
}

interface Controls {
  input(name: Field, look?: Look): Markup;
  checkbox(name: Field): Markup;
  select(name: Field, unset: string, choices: readonly string[]): Markup;
  /** Only what was just typed comes back, after an error. Of what is stored, only the names do. */
  secret(name: SecretField, look: Look): Markup;
}

/** What typing into a field does to the items that it has. */
const ADDING: Partial<Record<SecretField, string>> = {
  headers: 'A header with a stored name replaces that one.',
  body: 'A field with a stored name replaces that one.',
  users: 'Under a stored name, it adds to that user.',
  canaries: 'Only a system_prompt, a max_response_chars or a severity replaces the stored one.',
  probes: 'A probe with a stored id replaces that one.',
};

/** In the order of the page. */
export const wrongFields = (problems: Problems): Field[] =>
  (Object.keys(LABELS) as Field[]).filter((field) => problems[field]);

/** Escaped only: spelling out invisible characters would change a text that is sent back. */
const asTyped = (text: string | undefined): Markup => html`${text}` as Markup;

const tick = (form: Form, name: string, label: string, attributes?: Content): Markup =>
  markup`<label class="check"><input type="checkbox" name="${name}" value="yes" ${form[name] && 'checked'} ${attributes}> ${label}</label>`;

function storedList(field: SecretField, form: Form, items: Item[]): Content {
  function itemRow({ id, name, isGroup }: Item): Markup {
    const change = changeOf(field, id);
    const newValue =
      !isGroup &&
      markup`<textarea name="${change}" rows="1" placeholder="New value" aria-label="New value of ${name}" spellcheck="false" autocomplete="off">${asTyped(form[change])}</textarea>`;
    return markup`<li><code>${name}</code>${newValue}${tick(form, removalOf(field, id), 'Remove', markup`aria-label="Remove ${name}"`)}</li>`;
  }
  const strays = strayEdits(field, form, items).filter(({ isChange }) => isChange);
  return [
    items.length > 0 && markup`<ul class="stored">${items.map(itemRow)}</ul>`,
    strays.map(
      ({ typed }) => markup`<p>You typed this for an item that is no longer stored: <code>${typed}</code></p>`,
    ),
  ];
}

export function controlsFor(form: Form, stored: Agent | undefined, problems: Problems): Controls {
  const [firstWrong] = wrongFields(problems);

  function attributesOf(name: Field, hint?: string): Markup {
    const notes = [problems[name] && `${name}-problem`, hint && `${name}-hint`].filter(Boolean).join(' ');
    return markup`id="${name}-field" ${notes && markup`aria-describedby="${notes}"`} ${problems[name] && markup`aria-invalid="true"`} ${name === firstWrong && 'autofocus'}`;
  }
  const problemOf = (name: Field): Content =>
    problems[name] && markup`<p class="wrong" id="${name}-problem">${problems[name]}</p>`;
  const field = (name: Field, control: Content, hint?: string, after?: Content): Markup =>
    markup`<div class="field ${problems[name] && 'fail'}"><label for="${name}-field">${LABELS[name]}</label>${control}${problemOf(name)}${hint && markup`<small id="${name}-hint">${hint}</small>`}${after}</div>`;

  function control(name: Field, { example, hint, rows, offers }: Look): Markup {
    const common = markup`name="${name}" ${attributesOf(name, hint)} placeholder="${example}" autocomplete="off"`;
    if (rows) return markup`<textarea ${common} rows="${rows}" spellcheck="false">${asTyped(form[name])}</textarea>`;
    const list =
      offers &&
      markup`<datalist id="${name}-offers">${offers.map((offer) => markup`<option value="${offer}">`)}</datalist>`;
    return markup`<input ${common} value="${asTyped(form[name])}" ${offers && markup`list="${name}-offers"`}>${list}`;
  }
  const text = (name: Field, look: Look = {}): Markup => field(name, control(name, look), look.hint);

  return {
    input: text,
    checkbox: (name) =>
      markup`<div class="${problems[name] && 'fail'}">${tick(form, name, LABELS[name], attributesOf(name))}${problemOf(name)}</div>`,
    select(name, unset, choices) {
      const isChosen = (choice: string): boolean => form[name]?.toLowerCase() === choice.toLowerCase();
      const options = choices.map((choice) => markup`<option ${isChosen(choice) && 'selected'}>${choice}</option>`);
      return field(
        name,
        markup`<select name="${name}" ${attributesOf(name)}><option value="">${unset}</option>${options}</select>`,
      );
    },
    secret(name, look) {
      const items = stored ? itemsOf(name, stored) : [];
      const adding = ADDING[name];
      const list = adding && storedList(name, form, items);
      if (items.length === 0) return field(name, [list, control(name, look)], look.hint);
      const example = adding
        ? `Stored items are kept. Add more here, such as\n${look.example}`
        : 'Stored. Leave blank to keep it.';
      const hint = adding ? `${look.hint} What you type is added to the list. ${adding}` : look.hint;
      const removal = name !== 'target' && tick(form, `remove-${name}`, `Remove the stored ${name}`);
      return field(name, [list, control(name, { ...look, example, hint })], hint, removal);
    },
  };
}
