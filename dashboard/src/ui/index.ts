/** The parts that every view shares. */
import "./tokens.css";
import "./base.css";

export { Button, CopyButton, IconButton } from "./Button";
export { Dialog, fieldText, FormDialog } from "./Dialog";
export { Field, SearchInput, Select } from "./Field";
export * from "./format";
export { type Action, type Load, useAction, useLoad, useSize } from "./hooks";
export { Icon, type IconName } from "./Icon";
export { JsonView } from "./JsonView";
export { Code, type Crumb, Facts, Page, Section, Time } from "./Page";
export { useExcerpt, usePortion } from "./Portions";
export { Await, Empty, ErrorNotice, ErrorState, Loading, Notice, Prose } from "./States";
export { Badge, StatusBadge, StatusIcon, statusLabel, statusTone, type Tone } from "./Status";
export { type Column, Table } from "./Table";
export { type Tab, Tabs } from "./Tabs";
export { toast, Toasts } from "./Toast";
export { VirtualList } from "./VirtualList";
