// Views of what a world's services hold. They draw plain records, for a live world and for a stored trial alike.

export type { Row } from "./fields";
export { placeIn, placeKeys, placeOf, type Place } from "./place";
export type { State } from "./source";
export { StateView } from "./Views";
