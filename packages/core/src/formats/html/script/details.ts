/** Adds the buttons that copy to whatever is opened, and scrolls its long texts to their proofs. */
export const DETAILS = `
  function offerCopy(element, label, textOf) {
    if (!element || !navigator.clipboard || element.nextElementSibling?.matches('.copy')) return;
    const button = Object.assign(document.createElement('button'), { type: 'button', className: 'copy', textContent: label });
    const say = (text) => () => { button.textContent = text; };
    button.onclick = () => navigator.clipboard.writeText(textOf(element)).then(say('Copied'), say('Not copied'));
    button.onblur = say(label);
    element.after(button);
  }

  function enhance(details) {
    offerCopy(details.querySelector('.command'), 'Copy', ({ textContent }) => textContent);
    offerCopy(details.querySelector('.address'), 'Copy link', ({ search }) => addressWith(new URLSearchParams(search)).href);
    for (const text of details.querySelectorAll('.long')) text.scrollTop = (text.querySelector('mark')?.offsetTop ?? 0) - 48;
  }
  document.addEventListener('toggle', ({ target }) => target.open && enhance(target), true);
  document.querySelectorAll('.report details[open]').forEach(enhance);
  if (matchMedia('(min-width: 1000px)').matches) document.querySelector('.report .gaps')?.setAttribute('open', '');
`;
