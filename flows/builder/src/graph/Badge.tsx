import type { Mark } from "./elements";

export const toneOf = (mark: Mark | undefined) => (mark ? `is-marked tone-is-${mark.tone ?? "plain"}` : "");

export function Badge({ mark }: { mark?: Mark }) {
  const text = mark?.badge ?? (mark?.link && "Open");
  if (!mark || !text) return null;
  // A link is a page of this site, never a script.
  const link = mark.link && /^(\/(?![/\\])|[?#])/.test(mark.link) ? mark.link : undefined;
  const Tag = link ? "a" : "span";
  return (
    <Tag className="cv-badge nodrag nopan" href={link} title={mark.title}>
      {text}
    </Tag>
  );
}
