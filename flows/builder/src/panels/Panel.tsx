import type { ReactNode } from "react";
import { Icon, IconButton } from "../controls/buttons";
import { goTo, type Problem, placeOf, plainly } from "../editor/findings";
import { RouteButtons } from "../editor/Route";
import { pick, useEditor, useFlow } from "../editor/store";

type Props = {
  title: string;
  icon: string;
  className?: string;
  beside?: ReactNode;
  menu?: ReactNode;
  nav?: ReactNode;
  problems?: Problem[];
  /** Whether a problem is about something other than the panel's own subject, and so needs a link. */
  isElsewhere?: (problem: Problem) => boolean;
  /** It changes nothing, so those who may only look can use it too. */
  harmless?: boolean;
  children: ReactNode;
};

export function Panel({
  title,
  icon,
  className = "",
  beside,
  menu,
  nav,
  problems = [],
  isElsewhere,
  harmless,
  children,
}: Props) {
  const canChange = useEditor((now) => now.page.canChange);
  return (
    <aside className={`cv-panel ${className}`} aria-label={title}>
      <header>
        <Icon name={icon} />
        <h2 tabIndex={-1}>{title}</h2>
        <span className="cv-beside">{beside}</span>
        {canChange && menu}
        <IconButton icon="close" label="Close the panel" onClick={() => pick()} />
      </header>
      <div className="cv-panel-main">
        {nav}
        <div className="cv-panel-body">
          <fieldset disabled={!canChange && !harmless}>{children}</fieldset>
        </div>
      </div>
      {problems.length > 0 && (
        <footer aria-live="polite">
          <Problems problems={problems} isElsewhere={isElsewhere} />
        </footer>
      )}
    </aside>
  );
}

export function Problems({ problems, isElsewhere }: Pick<Props, "isElsewhere"> & { problems: Problem[] }) {
  const flow = useFlow();
  return problems.map((problem, index) => (
    <div key={index} className="cv-finding">
      {isElsewhere?.(problem) ? (
        <button
          type="button"
          className={`cv-problem cp-note cp-${problem.tone}`}
          onClick={() => goTo(problem)}
        >
          <strong>{placeOf(flow, problem)}</strong>
          {plainly(problem)}
        </button>
      ) : (
        <p className={`cv-problem cp-note cp-${problem.tone}`}>{plainly(problem)}</p>
      )}
      <RouteButtons finding={problem} />
    </div>
  ));
}
