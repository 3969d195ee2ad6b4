// The boxes of a pull request template that only a person can tick.

const LEGAL =
  /\b(?:CLA|DCO)s?\b|licen[cs]|certificate of origin|copyright|contributor.{0,20}agreement|code of conduct|\battest|\blegal\b|\bsign(?:ed)?[ -]off/i;
const PERSONAL = [
  /\b(?:I|we)(?:['’](?:ve|m))?(?: \w+){0,2} (?:read|confirm|agree|certify|understand|understood|accept|acknowledge|sign|declare|affirm|consent|own|review|aware)(?:e?d)?\b/i,
  /^\W*(?:have )?(?:read|agreed?|signed|reviewed)\b|\bhave you read\b/i,
  /\bmanual(?:ly)?\b|\bby hand\b|\bmyself\b|\bpersonally\b|\bself[- ]review|\bhuman\b|\bmy own\b/i,
  /\b(?:on|in) (?:an?|my) (?:real |physical )?(?:device|browser|machine)\b/i,
  /\b(?:no|not|without)\b.{0,40}\b(?:AI|LLM)s?\b/i,
];

/** A heading, or a ticked box with the lines that it wraps onto. */
const HEADING_OR_BOX =
  /^ {0,3}#+[ \t].*|^([> \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)+)\[x\](.*(?:\n(?![> \t]*(?:[-*+#]+|\d+[.)])[ \t]).*\S.*)*)/gim;

export function withoutAttestations(markdown: string): string {
  let heading = '';
  return markdown.replace(HEADING_OR_BOX, (whole, bullet: string | undefined, label: string | undefined) => {
    if (bullet === undefined || label === undefined) return (heading = whole);
    const words = label.replace(/[*_[\]]/g, '').replace(/\s+/g, ' ');
    const isAttested = LEGAL.test(`${heading} ${words}`) || PERSONAL.some((pattern) => pattern.test(words));
    return isAttested ? `${bullet}[ ]${label}` : whole;
  });
}
