/** A version 4 UUID. `crypto.randomUUID` would not do: browsers withhold it from pages served over plain HTTP. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  let next = 0;
  return "xxxxxxxx-xxxx-4xxx-vxxx-xxxxxxxxxxxx".replace(/[xv]/g, (slot) => {
    const byte = bytes[next++] as number;
    return (slot === "v" ? 8 | (byte & 3) : byte & 15).toString(16);
  });
}
