export function download(name: string, content: string | Uint8Array): void {
  const url = URL.createObjectURL(new Blob([typeof content === "string" ? content : content.slice()]));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
