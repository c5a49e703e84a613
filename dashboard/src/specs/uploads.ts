/** The server keeps a description as JSON, so only the reply to an upload knows the lines of the user's own file. */
const uploads = new Map<string, { detail: string; place?: string }[]>();

export function rememberUpload(id: string, warnings: { detail: string; place?: string }[]): void {
  uploads.set(id, warnings);
}

/** The file, line and column of the `index`th warning, if this page uploaded the file. */
export function placeOfWarning(id: string, index: number, message: string): string | undefined {
  const warning = uploads.get(id)?.[index];
  return warning?.detail === message ? warning.place : undefined;
}
