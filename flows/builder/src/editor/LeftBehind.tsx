import { useEffect } from "react";
import { Button } from "../controls/buttons";
import { bringBack, download, lookForLeft } from "./autosave";
import { type Left, store } from "./stash";
import { useEditor } from "./store";

function whose({ stash }: Left, replaced: number): string {
  if ((stash.replaced ?? 0) < replaced)
    return "Edits that weren't saved before this draft was restored or imported are set aside.";
  return stash.isOpen
    ? "Another tab has edits that aren't saved."
    : "Edits that weren't saved are kept in this browser.";
}

/** Unsaved edits that aren't this tab's. */
export function LeftBehind() {
  const [left] = useEditor((now) => now.left);
  const replaced = useEditor((now) => now.page.replaced);
  useEffect(() => {
    addEventListener("storage", lookForLeft);
    return () => removeEventListener("storage", lookForLeft);
  }, []);
  if (!left) return null;
  function discard({ place }: Left) {
    store(place, null);
    lookForLeft();
  }
  return (
    <p className="cv-trouble cv-left cp-warn" role="status">
      {whose(left, replaced)}
      <Button label="Bring them here" onClick={() => bringBack(left.place)} />
      <Button label="Download them" onClick={() => download(left.stash.flow)} />
      {!left.stash.isOpen && <Button label="Discard them" onClick={() => discard(left)} />}
    </p>
  );
}
