// A version, and the part of an address that holds it. docs/site.md describes the format, which must keep opening.
const FORMAT = 1;
const OURS = "pw.";
export const LONGEST_TEXT = 200_000;

// `code` is empty unless the text is the visitor's own, and `rule` is then the name of a rule in that.
export function version(given = {}) {
  return { rule: "", code: "", settings: {}, goal: "", policies: [], ...given };
}

export class BadLink extends Error {}

// Forums and chat programs end a link at a bracket or a quote, and some take * and _ for emphasis.
function escaped(text) {
  const spelt = encodeURIComponent(text.toWellFormed()).replace(/%3A/g, ":").replace(/%2C/g, ",");
  return spelt.replace(/[!'()*~]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}

// A plus stays a plus, and a percent sign that begins no code stays as it is, as in d%.
function unescaped(text) {
  return text.replace(/(%[0-9a-f]{2})+/gi, (codes) =>
    new TextDecoder().decode(Uint8Array.from(codes.split("%").slice(1), (code) => parseInt(code, 16))),
  );
}

async function packed(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const letters = Array.from(new Uint8Array(await new Response(stream).arrayBuffer()), (byte) => String.fromCharCode(byte));
  return btoa(letters.join("")).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");
}

async function unpacked(code) {
  let text = "";
  try {
    const bytes = Uint8Array.from(atob(code.replace(/-/g, "+").replace(/_/g, "/")), (each) => each.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
    for (let part; text.length <= LONGEST_TEXT && !(part = await reader.read()).done; ) text += part.value;
    reader.cancel().catch(() => {});
  } catch {
    throw new BadLink("The rule in this link is damaged. The link may have been cut short, so ask for all of it.");
  }
  if (text.length > LONGEST_TEXT) throw new BadLink("The rule in this link is longer than 200,000 characters.");
  return text.replace(/\r\n?/g, "\n");
}

async function pairsOf({ rule, code, settings, goal, policies }) {
  return [
    ["rule", rule],
    ...Object.entries(settings).map(([name, text]) => [name === "rule" ? "pw.p.rule" : name, text]),
    ...[["pw.goal", goal], ...policies.map((way, side) => [`pw.policy${side}`, way])].filter(([, text]) => text),
    ...(code ? [["pw.code", await packed(code)]] : []),
  ];
}

async function versionOf(pairs) {
  const found = version();
  for (const [name, text] of pairs) {
    if (name === "rule") found.rule = text;
    else if (name === "pw.code") found.code = await unpacked(text);
    else if (name === "pw.goal") found.goal = text;
    else if (/^pw\.policy[0-7]$/.test(name)) found.policies[name.at(-1)] = text;
    else if (name === "pw.p.rule" || !name.startsWith(OURS)) found.settings[name.replace("pw.p.", "")] = text;
  }
  return { ...found, policies: Array.from(found.policies, (way) => way ?? "") };
}

// `kept` is the version that the present one is compared with, if there is one.
export async function hashOf(present, kept) {
  const others = kept ? (await pairsOf(kept)).map(([name, text]) => [`pw.vs.${name}`, text]) : [];
  const pairs = [...(await pairsOf(present)), ...others, ["pw.v", String(FORMAT)]];
  return `#${pairs.map((pair) => pair.map(escaped).join("=")).join("&")}`;
}

// Null if it names no rule.
export async function readHash(hash) {
  const pairs = hash.replace(/^#/, "").split("&").filter((part) => part).map((part) => {
    const [name, ...rest] = part.split("=");
    return [unescaped(name), unescaped(rest.join("="))];
  });
  const names = new Map(pairs);
  if (Number(names.get("pw.v") ?? 1) > FORMAT) {
    throw new BadLink("This link is from a later Pipwise than this site has. Open it on the site that made it.");
  }
  if (!names.has("rule") && !names.has("pw.code")) return null;
  const others = pairs.filter(([name]) => name.startsWith("pw.vs.")).map(([name, text]) => [name.slice(6), text]);
  return { present: await versionOf(pairs), kept: others.length ? await versionOf(others) : null };
}
