// The visitor's own rules, each under a key of its own in the browser's storage.
import { version } from "./links.js";

const FORMAT = 1;
const PREFIX = `pipwise-site:${new URL(".", location.href).pathname}:`;

function stored(id) {
  try {
    const draft = JSON.parse(localStorage.getItem(PREFIX + id));
    return draft?.format === FORMAT ? { ...draft, id, version: version(draft.version) } : null;
  } catch {
    return null;
  }
}

// The latest first. Each has an `id`, a `version`, a `time`, and whether the visitor wrote it or agreed to run it.
export function drafts() {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
    return ids.map(stored).filter((draft) => draft).sort((one, other) => other.time - one.time);
  } catch {
    return [];
  }
}

// The draft as it now is, or null if the browser will not keep it. One that another tab has changed since `before`
// is left as that tab has it, and this text becomes a new draft.
export function saveDraft(before, present, isTrusted) {
  const isOurs = before && stored(before.id)?.version.code === before.version.code;
  const id = isOurs ? before.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
  const draft = { format: FORMAT, version: structuredClone(present), isTrusted, time: Date.now() };
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(draft));
  } catch {
    return null;
  }
  return { ...draft, id };
}

export function deleteDraft(draft) {
  localStorage.removeItem(PREFIX + draft.id);
}
