import { type KeyboardEvent, useId, useState } from "react";
import { type Item, ItemText } from "./Menu";

/** Suggestions under a box that keeps the focus. Spread `input` on the box, and draw `list` after it. */
export function useOptions(items: Item[], close: () => void) {
  const id = useId();
  const [moved, setMoved] = useState(0);
  const active = Math.min(moved, items.length - 1);

  function choose(item: Item | undefined) {
    item?.choose();
    setMoved(0);
    close();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!items.length) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const next = (active + (event.key === "ArrowUp" ? items.length - 1 : 1)) % items.length;
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
      setMoved(next);
    } else if (event.key === "Enter") choose(items[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  }

  const isOpen = items.length > 0;
  return {
    input: {
      onKeyDown,
      "aria-controls": isOpen ? id : undefined,
      "aria-activedescendant": isOpen ? `${id}-${active}` : undefined,
    },
    list: isOpen && (
      <div id={id} role="listbox" className="cv-options">
        {items.map((item, index) => (
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => {
              event.preventDefault();
              choose(item);
            }}
          >
            <ItemText item={item} />
          </div>
        ))}
      </div>
    ),
  };
}
