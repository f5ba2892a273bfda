import { Button, Icon, IconButton } from "../controls/buttons";
import { Menu } from "../controls/Menu";
import { counted } from "../flow/sideEffects";
import { download, save } from "./autosave";
import { openPanel, pick, redo, type State, state, undo, update, useEditor } from "./store";

const STATUSES: Record<State["status"], [icon: string, words: string]> = {
  saved: ["cloud_done", "Draft saved"],
  saving: ["sync", "Saving…"],
  errors: ["cloud_off", "Not saved yet"],
  failed: ["cloud_off", "Not saved"],
  conflict: ["cloud_off", "Not saved"],
};

/** The other pages show the draft that the server has. */
async function leaveFor(url: string, needsDraft = false) {
  if (state().status !== "saved") await save();
  const { status } = state();
  if (status === "saved" || !needsDraft) return location.assign(url);
  if (status === "conflict") return update({ dialog: "conflict" });
  if (status === "errors") openPanel("check");
  update({
    notice:
      status === "errors" ? "Mend the errors first. Then you can publish." : "The draft must be saved first.",
  });
}

export function Toolbar() {
  const { page, flow, status, errors, warnings, panel, past, future, playing, showsCoverage } = useEditor();
  const [icon, words] = STATUSES[status];
  const toggle = (name: string, isOpen: boolean) => (isOpen ? pick() : openPanel(name));
  const inSettings = panel !== null && panel !== "check";
  const found = errors.length
    ? counted(errors.length, "error")
    : warnings.length
      ? counted(warnings.length, "warning")
      : "";
  return (
    <header className="cv-toolbar">
      <a href={page.urls.agents} className="cv-back">
        Agents
      </a>
      <Icon name="chevron_right" />
      <h1 dir="auto">{flow.name}</h1>
      <span className="cp-tag">
        {page.published ? `Calls use version ${page.published}` : "Not published"}
      </span>
      <span className={`cv-status is-${status}`} role="status">
        {page.canChange ? (
          <>
            <Icon name={icon} /> {words}
          </>
        ) : (
          "You can look, but not edit"
        )}
      </span>
      {page.canChange && (
        <>
          <IconButton icon="undo" label="Undo" disabled={!past.length} onClick={undo} />
          <IconButton icon="redo" label="Redo" disabled={!future.length} onClick={redo} />
        </>
      )}
      <Button
        icon={errors.length ? "error" : warnings.length ? "warning" : "check_circle"}
        className={errors.length ? "cp-bad" : warnings.length ? "cp-warn" : ""}
        label={found ? `Check: ${found}` : "Check"}
        aria-pressed={panel === "check"}
        onClick={() => toggle("check", panel === "check")}
      />
      <Button
        icon="tune"
        label="Settings"
        aria-pressed={inSettings}
        onClick={() => toggle("general", inSettings)}
      />
      {page.canChange && (
        <>
          <Button
            icon="forum"
            label="Playground"
            aria-pressed={playing}
            onClick={() => update({ playing: !playing })}
          />
          <Button className="cp-primary" label="Publish" onClick={() => leaveFor(page.urls.publish, true)} />
        </>
      )}
      <Menu
        label="More"
        icon="more_horiz"
        iconOnly
        items={[
          {
            label: "Versions",
            about: "Compare, restore, or delete the agent",
            icon: "history",
            choose: () => leaveFor(page.urls.versions),
          },
          ...(page.coverage
            ? [
                {
                  label: "Test coverage",
                  about: showsCoverage ? "Hide it" : "Mark what no test reaches",
                  icon: "rule",
                  choose: () => update({ showsCoverage: !showsCoverage }),
                },
              ]
            : []),
          ...page.links.map((link) => ({ ...link, choose: () => leaveFor(link.url) })),
          {
            label: "Import",
            about: "Replace the draft from a file",
            icon: "upload",
            disabled: !page.canChange,
            choose: () => leaveFor(page.urls.import),
          },
          {
            label: "Export",
            about: "Download the flow as it is here",
            icon: "download",
            choose: () => download(),
          },
          { label: "Save now", icon: "save", disabled: !page.canChange, choose: save },
          { label: "Keyboard and mouse", icon: "keyboard", choose: () => update({ dialog: "keys" }) },
        ]}
      />
    </header>
  );
}
