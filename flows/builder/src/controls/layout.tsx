import { type ReactNode, useId } from "react";
import { IconButton } from "./buttons";

export type Labels = { label: string; about?: ReactNode };

export function Labelled({
  label,
  about,
  beside,
  children,
}: Labels & { beside?: ReactNode; children: (id: string) => ReactNode }) {
  const id = useId();
  return (
    <div className="cv-field">
      <div className="cv-field-head">
        <label htmlFor={id}>{label}</label>
        {beside}
      </div>
      {children(id)}
      {about && <small>{about}</small>}
    </div>
  );
}

/** Several controls under one name. */
export function Group({ label, about, children }: Labels & { children: ReactNode }) {
  return (
    <fieldset className="cv-group">
      <legend>{label}</legend>
      {about && <small>{about}</small>}
      {children}
    </fieldset>
  );
}

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="cv-section">
      <header>
        <h3>{title}</h3>
        {action}
      </header>
      {children}
    </section>
  );
}

export function Folded({
  title,
  summary,
  open,
  children,
}: {
  title: string;
  summary: string;
  open?: boolean;
  children: ReactNode;
}) {
  return (
    <details className="cv-folded" open={open}>
      <summary>
        <h3>{title}</h3>
        <small>{summary}</small>
      </summary>
      <div className="cv-section">{children}</div>
    </details>
  );
}

export const Pair = ({ children }: { children: ReactNode }) => <div className="cv-pair">{children}</div>;

/** One item of a list, with its bin. */
export function Card({
  name,
  onRemove,
  children,
}: {
  name: string;
  onRemove: () => void;
  children: ReactNode;
}) {
  return (
    <div className="cv-card">
      <div>{children}</div>
      <IconButton icon="delete" label={`Remove ${name}`} onClick={onRemove} />
    </div>
  );
}
