const MODIFIERS = new Set(["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"]);
/** What a browser reports while an accent or an input method is making a character. */
const COMPOSING = new Set(["Dead", "Process", "Unidentified"]);

/**
 * Makes `aria-keyshortcuts` work, and gives the function that stops it. A letter only focuses its button, and only when
 * it stands alone: with a character before or after it, it is prose, and goes into the Reason box. No timer is
 * involved, so the speed of typing changes nothing.
 */
export function listenForKeys(): () => void {
  /** The letter that focused a button, until the next key shows what it was. */
  let held = "";
  let isTyping = false;

  function onKey(event: KeyboardEvent): void {
    const { key, target } = event;
    if (MODIFIERS.has(key)) return;
    const [letter, wasTyping] = [held, isTyping];
    held = "";
    isTyping = isText(event) && (key !== " " || wasTyping);
    if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) {
      if (key === "Escape") target.blur();
      return;
    }
    if (key === "Enter" || key === "Tab") return;
    if (letter || isTyping) focused()?.blur();
    if (!isTyping) {
      if (key.startsWith("Arrow") && !hasModifier(event) && !event.shiftKey) controlFor(key)?.click();
      return;
    }
    const button = wasTyping || hasModifier(event) || !/^[a-z]$/i.test(key) ? null : controlFor(key.toUpperCase());
    if (!button) {
      typeReason(letter);
      return;
    }
    event.preventDefault();
    held = key;
    button.focus();
  }

  function onPointer(): void {
    held = "";
    isTyping = false;
  }

  document.addEventListener("keydown", onKey);
  document.addEventListener("pointerdown", onPointer);
  return () => {
    document.removeEventListener("keydown", onKey);
    document.removeEventListener("pointerdown", onPointer);
  };
}

/** The key that is going down lands in the box too, since it has the focus by then. */
function typeReason(start: string): void {
  const box = document.querySelector<HTMLInputElement>('main input[name="reason"]');
  if (!box) return;
  box.value += start;
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
}

/** AltGr, which types characters, is reported as Control and Alt together. */
function isText({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return ([...key].length === 1 || COMPOSING.has(key)) && !metaKey && (!ctrlKey || altKey);
}

function hasModifier({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return ctrlKey || metaKey || altKey;
}

function controlFor(key: string): HTMLElement | null {
  return document.querySelector<HTMLElement>(`main [aria-keyshortcuts="${key}"]`);
}

function focused(): HTMLElement | null {
  return document.querySelector<HTMLElement>(":focus");
}
