import type { ComponentProps } from "react";

/** The glyph's name is an attribute, so that it stays out of copied text and of a button's name. */
export const Icon = ({ name }: { name: string }) => (
  <span className="material-symbols-outlined cv-icon" data-icon={name} aria-hidden="true" />
);

type Props = ComponentProps<"button"> & { label: string; icon?: string };

export function Button({ label, icon, className = "", ...rest }: Props) {
  return (
    <button type="button" className={`cp-button ${className}`} {...rest}>
      {icon && <Icon name={icon} />}
      {label}
    </button>
  );
}

export function IconButton({ label, icon, ...rest }: Props & { icon: string }) {
  return (
    <button type="button" className="cv-icon-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

export const AddButton = (props: Props) => <Button icon="add" className="cv-add" {...props} />;
