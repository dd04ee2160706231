import type { ClientOptions } from "../client/options.ts";
import { coded, type Report } from "../protocol/errors.ts";

/** A store of strings on the device, such as AsyncStorage. */
export interface DeviceStorage {
  getItem(key: string): string | null | Promise<string | null>;
  setItem(key: string, value: string): unknown;
}

const KEY = "vitrine:v1";

/** Reads all that a client remembers in one go, since a client cannot wait for it later. */
export async function loadStorage(device: DeviceStorage, report: Report): Promise<ClientOptions["storage"]> {
  const fail = (error: unknown) =>
    report(coded(error, "store_failed", "The device's storage failed, so the app may not find these threads again."));
  try {
    const items: Record<string, string> = JSON.parse((await device.getItem(KEY)) ?? "{}");
    let writing: Promise<unknown> = Promise.resolve();
    return {
      getItem: (key) => items[key] ?? null,
      setItem(key, value) {
        if (items[key] === value) return;
        items[key] = value;
        writing = writing.then(() => device.setItem(KEY, JSON.stringify(items))).catch(fail);
      },
    };
  } catch (error) {
    // Nothing is written then, or a passing fault would cost the visitor's secret.
    return void fail(error);
  }
}
