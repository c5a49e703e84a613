import type { ComponentChildren } from "preact";
import "./table.css";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** Takes the width that the others leave, and cuts its text short. */
  grow?: boolean;
  /** Aligned to the right, in figures of one width. */
  numeric?: boolean;
  /** Left out on a phone. */
  wideOnly?: boolean;
  /** The title is for screen readers alone. */
  untitled?: boolean;
}

interface TableProps<Row> {
  /** For screen readers. */
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => string | number;
  /** A click anywhere on a row follows the first link in it, which is what the keyboard reaches. */
  linked?: boolean;
  isSelected?: (row: Row) => boolean;
}

function followLink(event: MouseEvent) {
  const target = event.target as Element;
  if (target.closest("a, button, input, select, summary") || getSelection()?.isCollapsed === false) return;
  target.closest("tr")?.querySelector("a")?.click();
}

function classOf<Row>({ grow, numeric, wideOnly }: Column<Row>): string {
  return [grow && "table-grow", numeric && "table-numeric", wideOnly && "wide-only"].filter(Boolean).join(" ");
}

/** For up to some hundred rows. One that is too wide scrolls by itself. */
export function Table<Row>({ label, columns, rows, rowKey, linked = false, isSelected }: TableProps<Row>) {
  return (
    <div class="table" role="group" aria-label={label} tabIndex={linked ? undefined : 0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} scope="col" class={classOf(column)}>
                <span class={column.untitled ? "unseen" : undefined}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody class={linked ? "table-linked" : undefined} onClick={linked ? followLink : undefined}>
          {rows.map((row) => (
            <tr key={rowKey(row)} aria-current={isSelected?.(row)}>
              {columns.map((column) => (
                <td key={column.title} class={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
