import { computed, type Signal } from "@preact/signals-core";
import { messageOf } from "../../protocol/errors.ts";
import { getPartType, isText, type MediaPart } from "../../protocol/media-types.ts";
import { randomId } from "../../protocol/random-id.ts";
import type { ContentPart } from "../../protocol/types.ts";
import type { Conversation } from "../conversation.ts";
import type { AttachmentOptions } from "../options.ts";
import { base64Of } from "./base64.ts";
import { DEFAULT_ACCEPT, isAccepted, mimeTypeOf } from "./file-types.ts";

/** A message's content: its text alone, unless it has attachments. */
export function contentOf(text: string, media: readonly MediaPart[]): string | ContentPart[] {
  return media.length ? [...(text ? [{ type: "text" as const, text }] : []), ...media] : text;
}

export interface Item {
  readonly id: string;
  readonly file: File;
  readonly removal: AbortController;
  /** Absent while it is being read or uploaded. */
  readonly part?: MediaPart;
}

const MB = 1024 * 1024;
/** As base64 this fits in a request of the runtime's default limit. */
const MAX_INLINE = 20 * MB;

const megabytes = (bytes: number) => `${Number((bytes / MB).toPrecision(3))} MB`;

/** The text without its byte order mark, or nothing if it is in another encoding. UTF-16 gives itself away by its NULs. */
async function asUtf8(file: File): Promise<string | undefined> {
  const bytes = await file.arrayBuffer();
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** The files that will go with the next message. */
export class Tray {
  readonly items: Signal<readonly Item[]>;
  readonly isBusy = computed(() => this.items.value.some(({ part }) => !part));
  readonly #conversation: Conversation;

  constructor(conversation: Conversation, items: Signal<readonly Item[]>) {
    this.items = items;
    this.#conversation = conversation;
  }

  /** Nothing if attachments are off. */
  get options(): (AttachmentOptions & { accept: string }) | undefined {
    const given = this.#conversation.chat.given("attachments");
    return given === false ? undefined : { ...given, accept: given?.accept ?? DEFAULT_ACCEPT };
  }

  /** A file that cannot be taken gets a notice, and does not hold up the others. */
  readonly add = (files: Iterable<File>): void => {
    const { options } = this;
    if (!options) return;
    const { notices, notify } = this.#conversation;
    const { accept, maxSize = 10 * MB, maxFiles = 10, upload } = options;
    const maxTotal = upload ? Number.POSITIVE_INFINITY : Math.max(MAX_INLINE, maxSize);
    notices.value = [];
    for (const file of files) {
      const { name, size } = file;
      const items = this.items.peek();
      if (!isAccepted(file, accept)) notify("fileUnsupported", { name });
      else if (!size) notify("fileEmpty", { name });
      else if (size > maxSize) notify("fileTooLarge", { name, size: megabytes(maxSize) });
      else if (items.length >= maxFiles) notify("tooManyFiles", { name, count: maxFiles });
      else if (items.reduce((sum, item) => sum + item.file.size, size) > maxTotal)
        notify("filesTooLarge", { name, size: megabytes(maxTotal) });
      else void this.#take({ id: randomId(), file, removal: new AbortController() }, upload);
    }
  };

  remove({ id, removal }: Item): void {
    removal.abort();
    this.items.value = this.items.peek().filter((item) => item.id !== id);
  }

  /** Hands over the parts that are ready. */
  empty(): MediaPart[] {
    const items = this.items.peek();
    this.items.value = items.filter(({ part }) => !part);
    return items.flatMap(({ part }) => part ?? []);
  }

  async #take(item: Item, upload: AttachmentOptions["upload"]): Promise<void> {
    const { notify } = this.#conversation;
    const { name } = item.file;
    const { signal } = item.removal;
    const mimeType = mimeTypeOf(item.file);
    this.items.value = [...this.items.peek(), item];
    try {
      const content = isText(mimeType) ? await asUtf8(item.file) : item.file;
      if (!content) {
        notify(content === undefined ? "fileNotUtf8" : "fileEmpty", { name });
        return this.remove(item);
      }
      const file = new File([content], name, { type: mimeType });
      const url = await upload?.(file, { signal });
      const source = url
        ? { type: "url" as const, value: url, mimeType }
        : { type: "data" as const, value: await base64Of(file), mimeType };
      const part = { type: getPartType(mimeType), source, metadata: { filename: name } };
      this.items.value = this.items.peek().map((other) => (other === item ? { ...item, part } : other));
    } catch (error) {
      if (!signal.aborted) notify("fileFailed", { name, reason: messageOf(error) });
      this.remove(item);
    }
  }
}
